import { randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect } from "vitest";
import { serveMcp, serveThroughSdk } from "@/lib/gateway/mcp";
import { plainCallIn } from "@/lib/gateway/mcp-plain-call";
import { authenticateAgent } from "@/lib/http/authenticate";
import { test } from "@/tests/support/fixtures";
import { samples, spoiled } from "@/tests/support/malformed";

const common = { "content-type": "application/json", accept: "application/json, text/event-stream" };
const callWith = (_meta: object) => ({
  jsonrpc: "2.0",
  id: 7,
  method: "tools/call",
  params: { name: "data_detail", arguments: { resource: "notes.note", id: "1" }, _meta },
});

const SOUND = {
  "2025-11-25": {
    headers: { ...common, "mcp-protocol-version": "2025-11-25" },
    message: callWith({ progressToken: 1 }),
  },
  "2026-07-28": {
    headers: { ...common, "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": "data_detail" },
    message: callWith({
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientInfo": { name: "a client", version: "1" },
      "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} }, roots: {} },
    }),
  },
};

async function read({ status, body }) {
  const whole = typeof body === "string" ? body : await text(body);
  return { status, message: JSON.parse(/^data: (.+)$/m.exec(whole)?.[1] ?? whole) };
}

test.for(Object.entries(SOUND))(
  "under %s, a plain call gets what the SDK would answer",
  async ([, sound], { gateway, notes }) => {
    const headers = { authorization: `Bearer ${notes.agent.token}` };
    const session = {
      context: await authenticateAgent(gateway.services, { id: randomUUID(), path: "/api/mcp", headers }),
    };
    const otherHeaders = fc
      .tuple(
        fc.constantFrom(...Object.keys(sound.headers)),
        fc.constantFrom(null, "", "text/plain", "2025-03-26", "2026-07-28", "2030-01-01"),
      )
      .map(([name, value]) =>
        Object.fromEntries(Object.entries({ ...sound.headers, [name]: value }).filter(([, one]) => one !== null)),
      );
    const cases = [
      sound,
      ...samples(spoiled(sound.message), 250).map((message) => ({ ...sound, message })),
      ...samples(otherHeaders, 40).map((others) => ({ ...sound, headers: others })),
    ].filter((one) => plainCallIn(one, one.message));

    expect(cases[0]).toBe(sound);
    expect(cases.length).toBeGreaterThan(20);
    for (const one of cases) {
      expect(await read(await serveMcp(session, one, one.message))).toEqual(
        await read(await serveThroughSdk(session, one, one.message)),
      );
    }
  },
);
