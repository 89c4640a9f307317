import { expect, test } from "vitest";
import { readConfig } from "@/lib/platform/config";
import { proxyFor, readProxies } from "@/lib/platform/proxies";

const NO_PROXY = ".corp.example, Git.Example.com:8443 10.0.0.0/8,::1,*.lab.example";
const proxies = readProxies({ HTTPS_PROXY: "proxy.example:3128", http_proxy: "http://plain.example", NO_PROXY });

test.for([
  ["https://app.example.com", "http://proxy.example:3128"],
  ["http://app.example.com", "http://plain.example"],
  ["https://corp.example", null],
  ["https://wiki.corp.example", null],
  ["https://notcorp.example", "http://proxy.example:3128"],
  ["https://a.lab.example", null],
  ["https://git.example.com:8443", null],
  ["https://git.example.com", "http://proxy.example:3128"],
  ["http://10.1.2.3:8080", null],
  ["http://localhost:4000", null],
])("%s goes through %s", ([origin, proxy]) => {
  expect(proxyFor(proxies, origin)).toBe(proxy);
});

test("a proxy that is no address stops the start", () => {
  expect(() => readProxies({ HTTPS_PROXY: "ftp://proxy.example" })).toThrow("HTTPS_PROXY: Must be an address");
});

test.for([
  [{ OTEL_SDK_DISABLED: "TRUE" }, null],
  [{ OTEL_TRACES_EXPORTER: "none" }, null],
  [{ OTEL_TRACES_SAMPLER_ARG: "0.2" }, { ratio: 0.2, followsParent: true }],
  [{ OTEL_TRACES_SAMPLER: "always_off" }, { ratio: 0, followsParent: false }],
  [
    { OTEL_TRACES_SAMPLER: "parentbased_always_on", OTEL_TRACES_SAMPLER_ARG: "0.2" },
    { ratio: 1, followsParent: true },
  ],
])("the switches %o set the traces to %o", ([switches, traces]) => {
  const env = { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "http://localhost:4318/", ...switches };
  expect(readConfig(env, { host: "127.0.0.1", port: 0, dataDir: "." }).traces).toEqual(
    traces && { url: "http://localhost:4318/", ...traces },
  );
});
