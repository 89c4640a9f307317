import type { DeclaredQuery } from "@/lib/contract/schema/contract";
import type { Shape } from "./shape";

/** A parameter of a route, or an argument of a tool. */
export interface Parameter {
  readonly name: string;
  /** The name in one spelling: `page_size` for `page[size]` and `PageSize`. */
  readonly word: string;
  readonly in: string;
  readonly isRequired: boolean;
  readonly description: string;
  readonly shape: Shape;
  /** What a list is joined with. Null where the parameter is repeated. */
  readonly join: string | null;
  /** The value to send always, where it is required and the document leaves no choice, or names a default. */
  readonly fixed: DeclaredQuery[string] | undefined;
}

export function fixedQuery(parameters: readonly Parameter[]): DeclaredQuery {
  return Object.fromEntries(parameters.flatMap(({ name, fixed }) => (fixed === undefined ? [] : [[name, fixed]])));
}
