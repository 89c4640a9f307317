import pLimit from "p-limit";
import type { Binding } from "@/lib/bindings/run";
import { type Call, CredentialRefused, type PageRequest, type Position, Throttled } from "@/lib/connectors/connector";
import type { Resource } from "@/lib/contract/catalog";
import { dropHidden } from "@/lib/contract/hidden";
import { readField } from "@/lib/contract/records/fields";
import { asLabel, recordLabel } from "@/lib/contract/records/label";
import { recordId } from "@/lib/contract/records/target";
import { filterKeys, textOf, textsIn, valueAt } from "@/lib/contract/values";
import { Problem } from "@/lib/platform/errors";
import { type JsonObject, own } from "@/lib/platform/json";
import type { AppReader, ReaderFor } from "./app-reader";
import type { CallContext } from "./context";
import { resolveOperation } from "./resolve";
import { isWithinConnection, targetOf } from "./target";

const READS_AT_ONCE = 2;
const LIST_PAGES = 5;
const LIST_PAGE_SIZE = 100;

/** Where a record is. One that it points to is looked for there, as an issue's label is in its repository. */
export type Scope = { binding: Binding; parent: Readonly<Record<string, string>> };

type Reference = { resource: Resource; id: string };

/** `from` is the field whose `name_at` gave it. Without this, it is the record's own label. */
export type RecordName = { resource: string; id: string; name: string; from?: { resource: string; field: string } };

export type Wanted = { scope: Scope; reference: Reference };

/** What looking up may cost. */
export type Budget = { reads: number; ms: number };

export function canLookUp({ displayField, operations }: Resource): boolean {
  return displayField !== null && (operations.detail.supported || operations.list.supported);
}

function parentFor({ parent }: Scope, resource: Resource): Record<string, string> {
  return filterKeys(parent, (name) => resource.parentParams.includes(name));
}

function keyOf(scope: Scope, resource: Resource, id: string | null): string {
  const parents = resource.parentParams.map((name) => own(scope.parent, name));
  return JSON.stringify([scope.binding.name, resource.key, parents, id]);
}

/** Whether the App would answer the next read no better. */
function isStruggling(problem: Problem): boolean {
  if (problem instanceof Throttled || problem instanceof CredentialRefused) return true;
  return problem.code === "app_timeout" || problem.retryAfterSeconds !== undefined;
}

/** The names of other records that a record itself contains. */
export function embeddedNames(resource: Resource, raw: JsonObject): RecordName[] {
  const fields = [...resource.fields.values()].filter(({ declared }) => declared.name_at !== undefined);
  const record = fields.length > 0 ? dropHidden(resource.dropped, raw) : {};
  return fields.flatMap((field) => {
    const ids = textsIn(readField(resource, raw, field.name));
    const texts = textsIn(valueAt(record, field.declared.name_at ?? ""));
    const from = { resource: resource.key, field: field.name };
    return (ids.length === texts.length ? ids : []).flatMap((id, at) => {
      const name = asLabel(texts[at] ?? "");
      return field.references && id && name ? [{ resource: field.references, id, name, from }] : [];
    });
  });
}

/** Gathers names from the records at hand, and asks the App only for the rest. What it cannot find stays unnamed. */
export class NameFinder {
  readonly #names = new Map<string, RecordName>();

  get(scope: Scope, { resource, id }: Reference): RecordName | undefined {
    return this.#names.get(keyOf(scope, resource, id));
  }

  /** The first name of a record stands, so that all Steps call it the same. */
  add(scope: Scope, names: readonly RecordName[]): void {
    for (const name of names) {
      const resource = scope.binding.app.resources.get(name.resource);
      const key = resource && keyOf(scope, resource, name.id);
      if (key && !this.#names.has(key)) this.#names.set(key, name);
    }
  }

  /** Reads as the caller, each record or list once. It leaves an App alone from the first sign that it is struggling. */
  async lookUp(context: CallContext, readerFor: ReaderFor, wanted: readonly Wanted[], budget: Budget): Promise<void> {
    // These reads are not what the call is about, in its audit event.
    const call = { ...context, subject: {} };
    const turns = pLimit(READS_AT_ONCE);
    const struggling = new Set<Binding>();
    let readsLeft = budget.reads;

    const find = async ({ scope, reference: { resource, id } }: Wanted): Promise<void> => {
      const { binding } = scope;
      const hasDetail = resource.operations.detail.supported;
      const bound = resolveOperation(call, `${binding.name}.${resource.key}`, hasDetail ? "detail" : "list");
      const target = targetOf(call.caller, bound, {
        id: hasDetail ? id : undefined,
        parent: parentFor(scope, resource),
      });
      const reader = readerFor(binding);
      const spend: Spend = (read) =>
        turns(async () => {
          if (struggling.has(binding) || readsLeft-- <= 0) return null;
          return read().catch((error: unknown) => {
            if (error instanceof Problem && isStruggling(error)) struggling.add(binding);
            throw error;
          });
        });
      if (!hasDetail) return this.#readList(scope, reader, { ...bound, target }, spend);
      const read = () => reader.readWithParents(resource, target);
      const found = await (reader.hasRead(resource, target) ? read() : spend(read));
      if (found) this.#addLabel(scope, resource, id, found.raw);
    };

    const missing = wanted.filter(
      ({ scope, reference }) => canLookUp(reference.resource) && !this.get(scope, reference),
    );
    const lookups = [...new Map(missing.map((each) => [sourceOf(each), each])).values()].map((each) =>
      find(each).catch((error: unknown) => {
        if (!(error instanceof Problem)) throw error;
      }),
    );
    let timer: NodeJS.Timeout | undefined;
    const timeUp = new Promise((resolve) => {
      timer = setTimeout(resolve, budget.ms);
    });
    await Promise.race([Promise.all(lookups), timeUp]).finally(() => {
      clearTimeout(timer);
      readsLeft = 0;
    });
  }

  async #readList(scope: Scope, reader: AppReader, call: Call, spend: Spend): Promise<void> {
    const { resource, target } = call;
    const list = reader.connector.list(call, {});
    let position: Position | null = null;
    for (let pages = 0; pages < LIST_PAGES; pages++) {
      const request: PageRequest = { limit: LIST_PAGE_SIZE, position };
      const page = await spend(async () => {
        await reader.readParents(resource, target);
        return list.readPage({ ...request, target: await reader.locate(resource, target) });
      });
      for (const raw of page?.records ?? []) {
        // With no route to a record, the Contract does not say which field is its id.
        const id = recordId(resource, raw) ?? textOf(own(raw, "id"));
        if (id !== null && isWithinConnection(scope.binding, resource, { ...target, id }))
          this.#addLabel(scope, resource, id, raw);
      }
      if (!page?.next) return;
      position = page.next;
    }
  }

  #addLabel(scope: Scope, resource: Resource, id: string, raw: JsonObject): void {
    const name = recordLabel(resource, raw);
    if (name !== null) this.add(scope, [{ resource: resource.key, id, name }]);
  }
}

/** Makes a read in its turn, or gives null where the budget allows none. */
type Spend = <Result>(read: () => Promise<Result>) => Promise<Result | null>;

/** The record or the list from which a name would be read. */
function sourceOf({ scope, reference: { resource, id } }: Wanted): string {
  return keyOf(scope, resource, resource.operations.detail.supported ? id : null);
}
