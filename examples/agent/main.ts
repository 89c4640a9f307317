import { randomBytes } from "node:crypto";
import { startNotes } from "../notes/server";
import { scriptedModel } from "./scripted-model";
import { setUpSupport } from "./set-up";
import { answer } from "./support";

const { COUNTERSIGN_URL: url = "http://127.0.0.1:3000", COUNTERSIGN_TOKEN: token } = process.env;
const [tenant] = process.argv.slice(2);
if (!token || !tenant) {
  console.error("Usage: COUNTERSIGN_TOKEN=<an owner's personal token> npx tsx examples/agent/main.ts <tenant>");
  process.exit(2);
}

const key = randomBytes(24).toString("base64url");
const notes = await startNotes({ token: key, seed: true });
const tokens = await setUpSupport({ url, tenant, token }, { url: notes.url, token: key });

const question = "Could you ask the team for an update on our budget?";
for (const [customer, agentToken] of tokens) {
  console.log(`${customer}: ${question}`);
  console.log(`Agent: ${await answer(scriptedModel("budget"), { url, token: agentToken }, question)}\n`);
}
console.log("The notes App keeps running, so that you can approve the comments. Ctrl+C stops it.");
