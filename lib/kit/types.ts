// The Contract format as an author writes it. The kit is published by itself, so it cannot share the server's types.

export type JsonSchema = Record<string, unknown>;
export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
export type Effect = "read-only" | "idempotent" | "reconcilable" | "non-idempotent";

type Scalar = string | number | boolean;
export type Query = Record<string, Scalar | Scalar[]>;

export interface Http {
  pagination?: {
    style: "page" | "offset" | "cursor" | "last_id" | "link" | "next_url" | "none";
    size_param?: string;
    max_size?: number;
    page_param?: string;
    first_page?: 0 | 1;
    offset_param?: string;
    cursor_param?: string;
    cursor_at?: string;
    id_field?: string;
    next_at?: string;
    has_more_at?: string;
  };
  format?: "json" | "form" | "jsonapi" | "json_patch";
  content_type?: string;
  jsonapi_type?: string;
  records_at?: string;
  record_at?: string;
  body_at?: string;
  total_at?: string;
  total_header?: string;
  error_at?: string;
  success?: { at: string; equals?: unknown };
  throttle_statuses?: number[];
  array_params?: "repeat" | "comma" | "brackets";
  declared_only?: boolean;
}

export type ResultTest = { error?: string; text?: string; at?: string; equals?: unknown };

export interface Mcp
  extends Pick<
    Http,
    "pagination" | "records_at" | "record_at" | "total_at" | "error_at" | "success" | "declared_only"
  > {
  result?: "structured" | "json" | "rows" | "lines" | "text";
  text_field?: string;
  input_at?: string;
  failure?: ResultTest[];
  absent?: ResultTest[];
  throttled?: ResultTest[];
  conflict?: ResultTest[];
}

export interface ToolCall {
  tool?: string;
  arguments?: Record<string, unknown>;
  mcp?: Mcp;
}

export interface PinnedTool {
  name: string;
  description?: string;
  input_schema: JsonSchema;
  hints?: { readOnlyHint?: boolean; destructiveHint?: boolean; idempotentHint?: boolean; openWorldHint?: boolean };
}

export type Comparison = "text" | "number" | "line_ends" | "trim" | "ignore_case" | "color" | "date" | "empty";

export interface Field {
  type?: string;
  format?: string;
  enum?: unknown[];
  nullable?: boolean;
  label?: string;
  label_key?: string;
  description?: string;
  description_key?: string;
  references?: string;
  name_at?: string;
  relationship?: string;
  hidden?: boolean;
  volatile?: boolean;
  read_at?: string;
  write_only?: boolean;
  unordered?: boolean;
  compare?: Comparison | Comparison[];
  merge_by?: string;
  absent_when_unset?: boolean;
  clear_with?: unknown;
  appends?: boolean;
  follows?: string[];
}

export interface Read extends ToolCall {
  method?: Method;
  path?: string;
  description?: string;
  http?: Http;
  query?: Query;
  body?: Record<string, unknown>;
  effect?: Effect;
}

export interface Write extends Read {
  query_input?: string[];
  options?: string[];
  mask_param?: string;
  body_field?: string;
  idempotency?: { header?: string; argument?: string; retention_seconds: number };
  marker_field?: string;
  probe?: ToolCall & {
    path?: string;
    query?: Query;
    records_at?: string;
    conclusive?: boolean;
    settle_seconds?: number;
  };
  if_match?: boolean | "weak";
  version_field?: string;
  pending?: { settle_seconds?: number; final?: boolean };
}

export interface Action extends Write {
  key: string;
  permission: string;
  input_schema?: JsonSchema;
  input_in?: "query" | "body";
  sets?: Record<string, unknown>;
}

export interface Filter<Schema = JsonSchema> {
  param?: string;
  description?: string;
  schema?: Schema;
  join?: string;
  verify?: { field: string; all?: boolean };
}

export interface List<Schema = JsonSchema> {
  query?: Query;
  filters?: Record<string, Filter<Schema>>;
  sorts?: Record<string, { asc?: Query; desc?: Query }>;
  search?: { param: string };
}

export interface Descriptor<FieldName = string> {
  title?: string;
  title_key?: string;
  description?: string;
  description_key?: string;
  display_field?: FieldName;
  url_field?: FieldName;
  actions?: Action[];
}

export interface Resource {
  key: string;
  parent?: string;
  parent_match?: Record<string, string> | Record<string, string>[];
  ignore_case?: boolean;
  model: { name: string };
  permissions: { read: string; create?: string; update?: string; delete?: string };
  descriptor: Descriptor & {
    fields: Record<string, Field>;
    mutation?: { create_input_schema?: JsonSchema; update_input_schema?: JsonSchema };
  };
  http?: Http;
  mcp?: Mcp;
  list?: List;
  operations?: {
    list?: Read & { count_path?: string };
    detail?: Read;
    create?: Write;
    update?: Write & { replaces?: boolean };
    delete?: Write;
  };
}

export interface Contract {
  contract: 1;
  key: string;
  name: string;
  description?: string;
  protocol?: "http" | "mcp";
  namespace?: string;
  context?: string[];
  http?: Http;
  mcp?: Mcp;
  pinned_tools?: PinnedTool[];
  who_am_i?: { header: string; path: string; at: string };
  routes?: { method: Method; path: string; controller: string }[];
  resources?: Resource[];
  tools?: Action[];
  navigation?: { permission?: string };
  guides?: { key: string; title: string; summary?: string; steps: { text: string; work_action?: string }[] }[];
  translations?: Record<string, Record<string, string>>;
}
