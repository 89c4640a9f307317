import { setTimeout as sleep } from "node:timers/promises";
import { type List, type Page, type PageRequest, type Position, Throttled } from "@/lib/connectors/connector";
import type { Target } from "@/lib/contract/catalog";
import { requireFiltered } from "@/lib/contract/records/filter-check";
import type { ListArguments } from "@/lib/contract/records/list-arguments";
import { recordId } from "@/lib/contract/records/target";
import { textOf } from "@/lib/contract/values";
import { type Json, type JsonObject, own } from "@/lib/platform/json";
import { AppReader } from "./app-reader";
import type { CallContext } from "./context";
import { type BoundOperation, resolveOperation } from "./resolve";
import type { ListRead } from "./subject";
import { type Address, fixedParams, isWithinConnection, targetOf } from "./target";

/** Which records of a Resource a call means. */
export interface Selection extends Pick<Address, "parent">, ListArguments {
  readonly resource: string;
}

/** `incomplete` says why a scan did not see the whole list. */
export type Scan = { scanned: number; incomplete: string | null };

const LONGEST_LOGGED_ID = 200;
const SHRANK = "Records left the list while it was read, so others may have been missed. Try again.";

export function endedEarly(total: number, missing: number): string {
  const fault = `The App counts ${total} records, but its list ended after ${total - missing}.`;
  return `${fault} Do not take these for all of them. Narrow the query, or ask an owner to check the paging in the Contract.`;
}

/** A list as one caller may read it. Whatever reads a list does so through this, and so passes the same checks. */
export class RecordList {
  readonly bound: BoundOperation;
  readonly target: Target;
  readonly #context: CallContext;
  readonly #selection: Selection;
  readonly reader: AppReader;
  readonly #list: List;

  constructor(context: CallContext, selection: Selection) {
    this.#context = context;
    this.#selection = selection;
    this.bound = resolveOperation(context, selection.resource, "list");
    this.target = targetOf(context.caller, this.bound, { parent: selection.parent });
    this.reader = new AppReader(context, this.bound.binding, context.caller);
    this.#list = this.reader.connector.list(this.bound, selection);
  }

  get identity(): Json {
    return this.#list.identity;
  }

  /** False where the Connection confines the caller to some of the records that the App counts. */
  get isTotalOurs(): boolean {
    const fixed = fixedParams(this.bound.binding);
    return !this.bound.resource.idParams.some((name) => fixed.includes(name));
  }

  async readPage(request: PageRequest): Promise<Page> {
    const { binding, resource } = this.bound;
    await this.reader.readParents(resource, this.target);
    const page = await this.#list.readPage({ ...request, target: await this.reader.locate(resource, this.target) });
    const records = page.records.filter((raw) =>
      isWithinConnection(binding, resource, { ...this.target, id: recordId(resource, raw) }),
    );
    requireFiltered(resource, this.#selection.filter ?? {}, records);
    return records.length === page.records.length ? page : { records, next: page.next };
  }

  /** Shows `visit` each page until it returns false, the list ends or a limit is reached. It holds one page at a time. */
  async scan(visit: (page: Page) => boolean): Promise<Scan> {
    const { scan_records, scan_seconds } = this.#context.config.limits;
    const deadline = performance.now() + scan_seconds * 1000;
    let [scanned, lastTotal, readSince] = [0, 0, 0];
    let hasShrunk = false;
    let before = new Set<string | null>();
    let position: Position | null = null;
    const stopped = (why: string): Scan => ({ scanned, incomplete: `${why} Narrow it with a filter or a search.` });

    for (;;) {
      const page = await this.#readPatiently({ limit: scan_records - scanned, position, isScan: true }, deadline);
      if (!page) return stopped(`The App asked for fewer requests after ${scanned} records.`);
      // A record that is added meanwhile pushes the last of one page on to the next.
      const ids = page.records.map((raw) => recordId(this.bound.resource, raw));
      const records = page.records.filter((_, at) => ids[at] === null || !before.has(ids[at] ?? null));
      before = new Set(ids);
      scanned += records.length;
      if (!visit({ ...page, records })) return { scanned, incomplete: null };

      const { next, total, missing } = page;
      // One that is removed pulls the first of the next page back, unseen. Some Apps count only what is still to come.
      hasShrunk ||= total !== undefined && total < lastTotal && total !== lastTotal - readSince;
      if (total !== undefined) [lastTotal, readSince] = [total, 0];
      readSince += page.records.length;
      if (next === null && hasShrunk) return { scanned, incomplete: SHRANK };
      if (next === null) return { scanned, incomplete: total && missing ? endedEarly(total, missing) : null };
      if (scanned >= scan_records) return stopped(`The list is longer than the limit of ${scan_records} records.`);
      if (performance.now() >= deadline || this.#context.stopping.aborted)
        return stopped(`Only ${scanned} records could be read within the limit of ${scan_seconds} seconds.`);
      position = next;
    }
  }

  /** For the audit log. `records` are those that the caller was shown. */
  describeRead(count: number, records?: readonly JsonObject[]): ListRead {
    const { filter = {}, search } = this.#selection;
    const { resource } = this.bound;
    // With no route to a record, the Contract does not say which field is its id.
    const idOf = (raw: JsonObject): string | null =>
      recordId(resource, raw) ?? (resource.fields.has("id") ? textOf(own(raw, "id")) : null);
    return {
      filters: Object.keys(filter).filter((name) => filter[name] !== null),
      ...(search && { search: true }),
      ...(resource.parentParams.length > 0 && { parent: this.target.parent }),
      count,
      ...(records && { ids: records.flatMap((raw) => idOf(raw)?.slice(0, LONGEST_LOGGED_ID) ?? []) }),
    };
  }

  /** A scan may itself use up the App's rate limit, so it waits where there is time. Null where there is not. */
  async #readPatiently(request: PageRequest, deadline: number): Promise<Page | null> {
    for (;;) {
      try {
        return await this.readPage(request);
      } catch (error) {
        if (!(error instanceof Throttled) || request.position === null) throw error;
        const ms = Math.max(1, error.retryAfterSeconds ?? 1) * 1000;
        if (performance.now() + ms >= deadline) return null;
        await sleep(ms);
      }
    }
  }
}
