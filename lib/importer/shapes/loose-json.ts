import { isObject, type Json, type JsonObject } from "@/lib/platform/json";

// What an App says of itself can hold anything anywhere. A value of the wrong type is read as an empty one.

export const objectAt = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
export const listAt = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const textAt = (value: Json | undefined): string => (typeof value === "string" ? value : "");
