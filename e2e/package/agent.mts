// A user's program. It is compiled and run in a folder where nothing but the package is installed.
import { defineApp } from "countersign/kit";
import { connect } from "countersign/sdk";

const [url, token] = process.argv.slice(2);
const ctx = await connect({ url, token });
const notes = ctx.resources.notes;

const { title } = await ctx.invoke<{ title: string }>(notes, "note.create", { title: "Written from outside" });
const { records } = await ctx.invoke<{ records: unknown[] }>(notes, "note.list", { search: title });
console.log(JSON.stringify({ title, found: records.length, kit: typeof defineApp }));

// @ts-expect-error This fails to compile if the types were lost, and everything is `any`.
export const wrong = () => ctx.invoke(notes, "note.list", {}, { timeoutMs: "soon" });
