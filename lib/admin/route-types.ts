import type { z } from "zod";
import type { ParamsOf } from "@/lib/http/route";
import type { AnyRoute } from "./all-routes";
import type { OpenApiDocument } from "./openapi/document";

type ByName = {
  [Each in AnyRoute as Each["path"] extends `/api/v1/${string}` ? `${Each["method"]} ${Each["path"]}` : never]: Each;
};

/** A route's method and path, such as "GET /api/v1/me". */
export type RouteName = keyof ByName;

export type MethodOf<Name extends RouteName> = ByName[Name]["method"];

export type PathParamsOf<Name extends RouteName> = ParamsOf<Name>;

export type QueryOf<Name extends RouteName> = z.input<
  NonNullable<ByName[Name][MethodOf<Name> extends "POST" ? "query" : "input"]>
>;

export type BodyOf<Name extends RouteName> = MethodOf<Name> extends "POST" ? z.input<ByName[Name]["input"]> : undefined;

type AnswerFor<Output> = Output extends z.ZodType ? z.output<Output> : Output extends "nothing" ? undefined : unknown;

/** A route that builds its own reply has no schema to go by. The reference is the only one that is read as JSON. */
export type AnswerOf<Name extends RouteName> = Name extends "GET /api/v1/openapi.json"
  ? OpenApiDocument
  : AnswerFor<ByName[Name]["output"]>;
