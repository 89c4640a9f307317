import type { Json, JsonObject } from "@/lib/platform/json";
import {
  type Contract,
  type DeclaredField,
  type DeclaredHttp,
  type DeclaredQuery,
  type NotOffered,
  PROTOCOLS,
} from "./schema/contract";
import type { Effect } from "./schema/effects";
import type { DeclaredMcp, PinnedTool } from "./schema/mcp";
import type { Param } from "./template";

export const STANDARD_OPERATIONS = ["list", "detail", "create", "update", "delete"] as const;
export type StandardOperation = (typeof STANDARD_OPERATIONS)[number];

/** The key of the Resource whose actions are an App's own tools. */
export const TOOL_KEY = "tool";

export { PROTOCOLS };
export type Protocol = (typeof PROTOCOLS)[number];

export const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;
export type Method = (typeof METHODS)[number];

/** A compiled Contract: everything that the gateway knows of an App. */
export interface App {
  readonly key: string;
  readonly name: string;
  readonly description: string;
  /** Names the connector that reaches it. */
  readonly protocol: Protocol;
  /** An MCP server's tools as they were reviewed, by name. */
  readonly pins: ReadonlyMap<string, PinnedTool>;
  readonly whoAmI: WhoAmI | null;
  /** Path parameters that only a Connection may fill. */
  readonly context: readonly string[];
  /** The Resources that take part. An App's own tools are the actions of one more, keyed `tool`. */
  readonly resources: ReadonlyMap<string, Resource>;
  readonly leftOut: readonly { key: string; reason: string }[];
  /** What agents are told that they cannot do: what the Contract lists as such, and `leftOut`. */
  readonly notOffered: readonly NotOffered[];
  readonly navigationPermission: string | null;
  readonly guides: readonly Guide[];
  readonly translations: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

export type WhoAmI = NonNullable<Contract["who_am_i"]>;

export interface Guide {
  readonly key: string;
  readonly title: string;
  readonly summary: string;
  readonly steps: readonly { text: string; work_action?: string }[];
}

export interface Resource {
  readonly key: string;
  readonly title: string;
  readonly description: string;
  /** All are needed to read it. Empty for `tool`, which has no records. */
  readonly readPermissions: readonly string[];
  readonly parent: Resource | null;
  /** The path parameters that say where a record lives: those of its ancestors, and of its own list. */
  readonly parentParams: readonly string[];
  /** The path parameters that an id fills, in the order in which it joins them. */
  readonly idParams: readonly string[];
  /** Those of `parentParams` and `idParams` whose letter case means nothing to the App. */
  readonly caselessParams: readonly string[];
  /** The visible fields. */
  readonly fields: ReadonlyMap<string, Field>;
  readonly operations: Readonly<Record<StandardOperation, Operation | Unsupported>>;
  readonly actions: ReadonlyMap<string, Operation>;
  readonly titleKey: string | null;
  readonly descriptionKey: string | null;
  readonly displayField: string | null;
  readonly urlField: string | null;
  /** The App's `context`. */
  readonly contextParams: readonly string[];
  /** `idParams`, each with the field that holds its value. */
  readonly idFields: readonly Param[];
  /** The ways in which a record can belong to its parent. One must hold, if there are any. A create uses the first. */
  readonly parentMatch: readonly FieldPatterns[];
  /** The parent parameters of which `{name:field}` asks for a field, so that their records must be read. */
  readonly parentLookups: readonly string[];
  /** Its own hidden fields. */
  readonly hidden: Hidden;
  /** What is dropped from answers: `hidden`, and the hidden fields of other Resources that an answer may embed. */
  readonly dropped: Hidden;
  readonly http: Dialect;
  readonly list: ListOptions;
}

/** Fields of a record, each with the pattern that it must fit. */
export type FieldPatterns = readonly (readonly [field: string, pattern: string])[];

/** Places in a JSON value, which may start at any depth: for each first key, the ways in which the place goes on. */
export type Hidden = ReadonlyMap<string, readonly (readonly string[])[]>;

/** The `http` or `mcp` that holds for a Resource or an operation, with its defaults filled in. */
export type Dialect = Readonly<
  DeclaredHttp &
    Omit<DeclaredMcp, "pagination" | "input_at"> &
    Required<Pick<DeclaredHttp, "pagination" | "format" | "records_at" | "record_at" | "body_at" | "array_params">>
>;

export interface ListOptions {
  /** Sent unless a filter or a sort sets the same parameter. */
  readonly query: DeclaredQuery;
  /** The fixed query parameters that name the parent or the context. Nothing overrides them. */
  readonly scope: DeclaredQuery;
  readonly filters: ReadonlyMap<string, Filter>;
  /** By the name that a caller gives: `title`, `-title`. */
  readonly sorts: ReadonlyMap<string, DeclaredQuery>;
  readonly searchParam: string | null;
}

export interface Filter {
  readonly param: string;
  readonly description: string | null;
  readonly schema: JsonObject;
  readonly join: string | null;
  readonly verify: { field: string; all?: boolean } | null;
}

export interface Field {
  readonly name: string;
  readonly type: string;
  readonly source: "descriptor" | "transfer" | "schema";
  readonly label: string | null;
  /** The key of the Resource whose id this field holds. */
  readonly references: string | null;
  /** The rest of what the Contract says of it. */
  readonly declared: Readonly<DeclaredField>;
}

export interface Unsupported {
  readonly supported: false;
  readonly name: string;
  readonly reason: string;
}

export interface Operation {
  readonly supported: true;
  /** The full name: `note.update`, `note.submit`, `tool.weekly_digest`. */
  readonly name: string;
  /** The last part of the name. */
  readonly key: string;
  readonly kind: StandardOperation | "action";
  readonly description: string;
  /** All are needed to call it. */
  readonly permissions: readonly string[];
  readonly effect: Effect;
  readonly method: Method;
  /** As the Contract spells it. Empty for a tool. */
  readonly path: string;
  /** The tool that it calls, where the App is an MCP server. */
  readonly tool: string | null;
  /** The parameters by which the App holds a call to one place: those of the path, or of a tool's arguments. */
  readonly routeParams: readonly string[];
  /** Whether it acts on one record that is already there. */
  readonly onRecord: boolean;
  /** The same, but false where a Resource has a single record with no id, such as settings. */
  readonly takesId: boolean;
  /** What a call's `parent` holds: the Resource's parent parameters, and any more that this route has. */
  readonly parentParams: readonly string[];
  /** Null where the operation takes no input. */
  readonly inputSchema: JsonObject | null;
  readonly ifMatch: boolean | "weak";
  /** The field in which the gateway sends the version of the record that passed the stale check. */
  readonly versionField: string | null;
  /** What to do once the App has said that it will write later. */
  readonly pending: { readonly settleSeconds: number; readonly isFinal: boolean };
  /** `carrier` is the header or the argument that takes the key. */
  readonly idempotency: { carrier: string; retentionSeconds: number } | null;
  readonly markerField: string | null;
  readonly probe: Probe | null;
  readonly http: Dialect;
  /** Always sent. */
  readonly query: DeclaredQuery;
  /** Always sent. */
  readonly body: JsonObject;
  /** The fields of the declared body that hold a parameter, or all of a tool's arguments. They say where the call points. */
  readonly addressFields: JsonObject;
  /** Properties of the input that go in the query, beside the body: options of the call, not fields of the record. */
  readonly options: readonly string[];
  /** The query parameter that lists the fields in the body. */
  readonly maskParam: string | null;
  /** The property of the input whose value is the whole body. */
  readonly bodyField: string | null;
  /** A list's route for its total. */
  readonly countPath: string | null;
  /** A detail that has no route of its own, and searches the list. */
  readonly inList: boolean;
  readonly sets: JsonObject | null;
  readonly replaces: boolean;
  /** Properties that a record can hold in a form which the App does not take back. */
  readonly carryIfValid: readonly string[];
  /** The properties that the App requires. A replacing update carries them over, so `inputSchema` does not ask for them. */
  readonly required: readonly string[];
  readonly inputIn: "query" | "body";
  /** The path parameters that are filled from input. */
  readonly inputParams: readonly string[];
  /** The entries of `parentMatch` that a create, or a replacing update, sends in its body. */
  readonly parentFields: FieldPatterns;
  /** The fields that input may not set, each with the reason. */
  readonly reserved: ReadonlyMap<string, string>;
}

export interface Probe {
  readonly path: string;
  readonly query: DeclaredQuery;
  readonly tool: string | null;
  readonly arguments: JsonObject;
  readonly http: Dialect;
  readonly recordsAt: string;
  readonly conclusive: boolean;
  readonly settleSeconds: number;
}

/** Where a call points. */
export interface Target {
  /** The Connection's trusted context, its templates filled. */
  readonly context: JsonObject;
  /** A value for each of the operation's `parentParams`. */
  readonly parent: Readonly<Record<string, string>>;
  readonly id: string | null;
  /** The records of the Resource's `parentLookups`, once they have been read. */
  readonly parentRecords?: Readonly<Record<string, JsonObject>>;
}

/** A line about a list that the App merges holds only the items concerned. `item_names` names them, by their key. */
type Line = { field: string; merge_by?: string; item_names?: Record<string, string> };

/**
 * One line of a diff. `before` is absent where the old value cannot be read or nothing is overwritten, and `after` where
 * the record is deleted.
 */
export type Change = Line & { before?: Json; after?: Json; appended?: true; option?: true };

/** A field that the App holds differently from what was approved, or that changed though the diff did not show it. */
export type Mismatch = Line & { expected: Json; actual: Json; outside_diff?: true };
