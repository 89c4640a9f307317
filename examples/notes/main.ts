import { randomBytes } from "node:crypto";
import { startNotes } from "./server";

const token = process.env.NOTES_TOKEN || randomBytes(24).toString("base64url");
const { url } = await startNotes({ port: Number(process.env.PORT || 4010), token, seed: true });

console.log(`Notes API  ${url}/api/le_main/notes`);
console.log(`Contract   ${url}/contract.json`);
if (!process.env.NOTES_TOKEN) console.log(`Token      ${token}`);
