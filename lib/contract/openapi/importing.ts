import type { JsonObject } from "@/lib/platform/json";
import type { Endpoint } from "./endpoints";
import type { Found } from "./found";
import type { Note } from "./report";
import type { RouteTable } from "./route-table";

/** What the parts of one import share. */
export interface Importing {
  readonly root: JsonObject;
  readonly table: RouteTable;
  readonly appKey: string;
  readonly keys: ReadonlyMap<Found, string>;
  /** The Resources that have a detail, by noun. */
  readonly byNoun: ReadonlyMap<string, Found[]>;
  /** The operations that have a place in the Contract, or a reason why not. */
  readonly settled: Set<Endpoint>;
  readonly notes: Note[];
}
