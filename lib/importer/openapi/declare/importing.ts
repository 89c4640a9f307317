import type { NotOffered } from "@/lib/contract/schema/contract";
import type { Endpoint } from "@/lib/importer/openapi/document/endpoints";
import type { Found } from "@/lib/importer/openapi/infer/found";
import type { RouteTable } from "@/lib/importer/openapi/infer/route-table";
import type { Note } from "@/lib/importer/report";
import type { JsonObject } from "@/lib/platform/json";

/** What the parts of one import share. */
export interface Importing {
  readonly root: JsonObject;
  readonly table: RouteTable;
  readonly appKey: string;
  readonly keys: ReadonlyMap<Found, string>;
  /** The Resources by noun. */
  readonly byNoun: ReadonlyMap<string, Found[]>;
  /** The operations that have a place in the Contract, or a reason why not. */
  readonly settled: Set<Endpoint>;
  readonly notes: Note[];
  /** The operations that are left out, and that no other does the work of. */
  readonly notOffered: NotOffered[];
}
