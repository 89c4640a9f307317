import type { Json, JsonObject } from "@/lib/platform/json";

/** In rising order of risk. */
export const EFFECTS = ["read-only", "idempotent", "reconcilable", "non-idempotent"] as const;
export type Effect = (typeof EFFECTS)[number];

export const STANDARD_OPERATIONS = ["list", "detail", "create", "update", "delete"] as const;
export type StandardOperation = (typeof STANDARD_OPERATIONS)[number];

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** A compiled Contract: everything that the gateway knows of an App. */
export interface App {
  readonly key: string;
  readonly name: string;
  readonly description: string;
  /** Path parameters that only a Connection may fill. */
  readonly context: readonly string[];
  /** The Resources that take part. An App's own tools are the actions of one more, keyed `tool`. */
  readonly resources: ReadonlyMap<string, Resource>;
  readonly leftOut: readonly { key: string; reason: string }[];
  readonly navigationPermission: string | null;
  readonly guides: readonly Guide[];
  readonly translations: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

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
  /** The visible fields. */
  readonly fields: ReadonlyMap<string, Field>;
  readonly operations: Readonly<Record<StandardOperation, Operation | Unsupported>>;
  readonly actions: ReadonlyMap<string, Operation>;
}

export interface Field {
  readonly name: string;
  readonly type: string;
  readonly source: "descriptor" | "transfer" | "schema";
  readonly label: string | null;
  /** The key of the Resource whose id this field holds. */
  readonly references: string | null;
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
  /** As the Contract spells it. */
  readonly path: string;
  /** Whether it acts on one record, and so takes an id. */
  readonly takesId: boolean;
  /** What a call's `parent` holds: the Resource's parent parameters, and any more that this route has. */
  readonly parentParams: readonly string[];
  /** Null where the operation takes no input. */
  readonly inputSchema: JsonObject | null;
  readonly ifMatch: boolean;
  readonly idempotency: { header: string; retentionSeconds: number } | null;
  readonly markerField: string | null;
}

/** Where a call points. */
export interface Target {
  /** The Connection's trusted context, its templates filled. */
  readonly context: JsonObject;
  /** A value for each of the operation's `parentParams`. */
  readonly parent: Readonly<Record<string, string>>;
  readonly id: string | null;
}

/** A request relative to a Connection's base URL. It holds no secret, so a Step stores it. */
export type AppRequest = {
  method: Method;
  /** Encoded, and starting with a slash. */
  path: string;
  query: [name: string, value: string][];
  body: { contentType: string; text: string } | null;
};

/** An App's answer. Header names are in lower case; `body` is null when empty, and a string when not JSON. */
export interface AppAnswer {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Json;
}

/** One line of a diff. `before` is absent where the old value cannot be read, `after` where the record is deleted. */
export type Change = { field: string; before?: Json; after?: Json };

/** A field that the App holds differently from what was approved. */
export type Mismatch = { field: string; expected: Json; actual: Json };
