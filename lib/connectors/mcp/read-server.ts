import type { Server } from "@/lib/contract/schema/mcp";
import { DEFAULT_LIMITS as limits } from "@/lib/platform/limits";
import { destinationOf, readProxies } from "@/lib/platform/proxies";
import { NO_CREDENTIAL } from "@/lib/upstream/credential";
import { egressRules } from "@/lib/upstream/egress";
import { Transport } from "@/lib/upstream/transport";
import { httpDialer } from "./http-channel";
import { problemOfDenial } from "./problem";
import { Session } from "./session";

const TIMEOUT_MS = 30_000;

/** For a command that runs with no gateway. It reaches the one host that its user named. */
export async function readServerAt(url: string, headers: Readonly<Record<string, string>> = {}): Promise<Server> {
  const { host } = new URL(url);
  const transport = new Transport(
    egressRules({ egressAllow: [destinationOf(url).host], publicUrl: url, port: 0 }),
    readProxies(process.env),
  );
  const credential = {
    ...NO_CREDENTIAL,
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
  };
  const dialer = httpDialer({ url, headers: {}, credential, limits, send: (request) => transport.send(request) });
  const session = new Session(dialer, credential, limits);
  try {
    const exchange = await session.listTools({ name: host, timeoutMs: TIMEOUT_MS }, TIMEOUT_MS);
    if (exchange.kind !== "answered") throw exchange.problem;
    if (exchange.answer.kind !== "result") throw problemOfDenial(exchange.answer);
    return exchange.answer.value;
  } finally {
    await session.close();
    await transport.close();
  }
}
