import { actingAs, endpointFor } from "@/lib/bindings/connection";
import type { Binding } from "@/lib/bindings/run";
import type { TemplateValues } from "@/lib/bindings/template";
import type { Connector, RawRecord } from "@/lib/connectors/connector";
import type { Resource, Target } from "@/lib/contract/catalog";
import { dropHidden } from "@/lib/contract/hidden";
import { belongsToParent } from "@/lib/contract/records/record";
import { parentTarget } from "@/lib/contract/records/target";
import { Problem } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import type { Services } from "@/lib/services";
import { byteSize } from "./page-size";
import { noSuchRecord } from "./target";

const LARGEST_REMEMBERED = 16 * 1024;

function keyOf(resource: Resource, target: Target): string {
  return JSON.stringify([resource.key, target.parent, target.id]);
}

/** Opens one Connection for one caller, and reads records only under the parent that was named. */
export class AppReader {
  readonly connector: Connector;
  /** How long the App has for an answer. */
  readonly timeoutSeconds: number;
  /** Whom the App is told that the calls are for, whatever the protocol. */
  readonly actingAs: Record<string, string>;
  readonly #known = new Map<string, Promise<RawRecord | null>>();

  constructor({ config, connectors }: Services, { connection, app }: Binding, values: TemplateValues) {
    const endpoint = endpointFor(connection, values, config.limits.answer_default_ms);
    this.connector = connectors.open(endpoint, app);
    this.timeoutSeconds = endpoint.timeoutMs / 1000;
    this.actingAs = actingAs(connection, values);
  }

  /** Reads a record afresh. Null where the Resource has no detail; `not_found` where the record is not there. */
  async read(resource: Resource, target: Target): Promise<RawRecord | null> {
    const { detail } = resource.operations;
    if (!detail.supported) return null;
    const located = await this.locate(resource, target);
    const found = await this.connector.readRecord({ resource, operation: detail, target: located });
    // The same words for a record that is missing and one that belongs elsewhere, so that neither can be told.
    if (!found || !belongsToParent(resource, found.raw, located)) throw noSuchRecord(resource);
    return found;
  }

  /** Like `read`, but once for each record, and only if the App lets this caller read its parents. */
  readWithParents(resource: Resource, target: Target): Promise<RawRecord | null> {
    const key = keyOf(resource, target);
    const found = this.#known.get(key) ?? this.readParents(resource, target).then(() => this.read(resource, target));
    this.#known.set(key, found);
    return found;
  }

  /** The target with the parent records that its Resource asks about, such as the id of a parent that is named by slug. */
  async locate(resource: Resource, target: Target): Promise<Target> {
    if (resource.parentLookups.length === 0) return target;
    const parentRecords: Record<string, JsonObject> = {};
    for (let child = resource; child.parent; child = child.parent) {
      const names = child.parent.idParams.filter((name) => resource.parentLookups.includes(name));
      const found = names.length > 0 ? await this.readParents(child, target) : null;
      if (found) for (const name of names) parentRecords[name] = dropHidden(child.parent.dropped, found.raw);
    }
    return { ...target, parentRecords };
  }

  /** Lets go of a record that `readWithParents` has read, if it is large: a Plan may have a thousand. */
  release(resource: Resource, target: Target, found: RawRecord | null): void {
    if (found && byteSize(found.raw) > LARGEST_REMEMBERED) this.#known.delete(keyOf(resource, target));
  }

  /** Whether `readWithParents` would answer without asking the App. */
  hasRead(resource: Resource, target: Target): boolean {
    return this.#known.has(keyOf(resource, target));
  }

  async readParents(resource: Resource, target: Target): Promise<RawRecord | null> {
    const above = parentTarget(resource, target);
    const { parent } = resource;
    if (!parent || !above) return null;
    return this.readWithParents(parent, above).catch((error: unknown) => {
      // A list has no "id" to check.
      throw error instanceof Problem && error.code === "not_found" ? noSuchRecord(parent, '"parent"') : error;
    });
  }
}

export type ReaderFor = (binding: Binding) => AppReader;

/** One reader for each binding, so that no record is read twice. */
export function readersFor(services: Services, values: TemplateValues): ReaderFor {
  const readers = new Map<string, AppReader>();
  return (binding) => {
    const reader = readers.get(binding.name) ?? new AppReader(services, binding, values);
    readers.set(binding.name, reader);
    return reader;
  };
}
