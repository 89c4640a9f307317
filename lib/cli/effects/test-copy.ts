import { randomUUID } from "node:crypto";
import type { Binding } from "@/lib/bindings/run";
import type { TemplateValues } from "@/lib/bindings/template";
import { AppReader } from "@/lib/calls/app-reader";
import { operationOf } from "@/lib/calls/resolve";
import { targetOf } from "@/lib/calls/target";
import { validInput } from "@/lib/calls/validate";
import type { SendResult } from "@/lib/connectors/connector";
import { Connectors } from "@/lib/connectors/protocols";
import type { App } from "@/lib/contract/catalog";
import { writtenValues } from "@/lib/contract/records/written-values";
import type { PreparedStep } from "@/lib/executor/prepare-step";
import { adviseChoices } from "@/lib/platform/choices";
import { readConfig } from "@/lib/platform/config";
import { invalidInput } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import { Keyring } from "@/lib/platform/keyring";
import { Metrics } from "@/lib/platform/metrics";
import { destinationOf, readProxies } from "@/lib/platform/proxies";
import { NO_TRACING } from "@/lib/platform/tracing";
import type { Services } from "@/lib/services";
import { sealSecret } from "@/lib/upstream/sealed-secret";
import { Upstream } from "@/lib/upstream/upstream";
import type { Samples } from "./samples";

/** No member stands behind the command, so a template that names one has no value. */
const NOBODY = { principal: { email: "", attributes: {} }, customer: null } as TemplateValues;

/** Reaches one App through the executor's own code, so that a claim is tested as it will be relied on. */
export class TestCopy {
  readonly #upstream: Upstream;
  readonly #connectors: Connectors;
  readonly #binding: Binding;
  readonly #reader: AppReader;

  constructor(app: App, { secret, ...settings }: Samples["connection"]) {
    const env = { COUNTERSIGN_EGRESS_ALLOW: destinationOf(settings.base_url).host };
    const config = {
      ...readConfig(env, { host: "127.0.0.1", port: 0, dataDir: "." }),
      forwardProxies: readProxies(process.env),
    };
    const keyring = new Keyring(randomUUID(), null);
    // Only OAuth, which the samples cannot name, takes a call to an App into the database.
    const services = { config, keyring, tracing: NO_TRACING, metrics: new Metrics() } as Services;
    const owner = { id: "test copy", baseUrl: settings.base_url };
    const sealedSecret = secret ? sealSecret(keyring, owner, secret) : null;
    const connection = { id: owner.id, tenantId: "", name: owner.id, settings, sealedSecret };
    this.#upstream = new Upstream(services);
    this.#connectors = new Connectors(services, this.#upstream);
    this.#binding = { name: app.key, crn: "", connection, app, stop: null };
    this.#reader = new AppReader({ ...services, connectors: this.#connectors }, this.#binding, NOBODY);
  }

  /** A sample as a Step that is ready to be sent. It throws if the sample does not fit the Contract. */
  prepare(sample: Samples["samples"][number]): PreparedStep {
    const binding = this.#binding;
    const [name = "", key = ""] = sample.operation.split(".");
    const resource = binding.app.resources.get(name);
    if (!resource) {
      const message = `Must be a full name, such as note.create. ${adviseChoices(name, [...binding.app.resources.keys()])}`;
      throw invalidInput([{ path: "/operation", message }]);
    }
    const bound = { name, binding, resource, operation: operationOf(resource, key) };
    const target = targetOf(NOBODY, bound, sample);
    const input = validInput(bound, sample.input);
    const reader = this.#reader;
    const write = { resource, operation: { ...bound.operation, replaces: false }, target, marker: randomUUID() };
    // Only to throw here, if the sample cannot be made into a request.
    reader.connector.prepare(write, input, null);
    const written = writtenValues(resource, write.operation, input, null);
    return { ...write, ...bound, reader, input, written, payload: null, ruleReads: [], recordKey: null };
  }

  async send(
    prepared: PreparedStep,
    current: JsonObject | undefined,
    version: string | null = null,
  ): Promise<SendResult> {
    const { connector } = this.#reader;
    const payload = connector.prepare(prepared, prepared.input, current ?? null);
    return (await connector.sender(prepared, payload, { raw: current ?? {}, version })).send();
  }

  async close(): Promise<void> {
    await this.#connectors.close();
    await this.#upstream.transport.close();
  }
}
