// `record.ts` runs this with a release's tsconfig.json, under which "@/" leads to that release's own code.
import { Document, isScalar, visit } from "yaml";
import { PACKAGE_ROOT, VERSION } from "@/lib/platform/package-root";
import { startGateway } from "@/tests/support/gateway";
import { connectNotes } from "@/tests/support/notes";
import { setUp, Tenant } from "@/tests/support/tenant";
import { readSurface } from "./read-surface";
import type { Surface } from "./surface";

const SHORT = 80;

/** Makes equal parts one object, which YAML then writes once. */
function shared(surface: Surface, seen = new Map<string, Surface>()): Surface {
  if (typeof surface === "string") return surface;
  const text = JSON.stringify(surface);
  if (text.length < SHORT) return structuredClone(surface);
  const entries = Object.entries(surface);
  if (!seen.has(text)) seen.set(text, Object.fromEntries(entries.map(([name, part]) => [name, shared(part, seen)])));
  return seen.get(text);
}

if (PACKAGE_ROOT !== process.argv[2]) throw new Error(`This is the code of ${PACKAGE_ROOT}, and not the release's.`);
const server = await startGateway();
const notes = await connectNotes(new Tenant(server.url, await setUp(server.url)));
const document = new Document(shared(await readSurface(notes.agent)), { anchorPrefix: "shape" });
await Promise.all([notes.close(), server.close()]);

document.commentBefore = ` What programs may rely on since ${VERSION}. ../surface.ts explains the notation.`;
visit(document, {
  Map(_, map, path) {
    map.flow = path.length > 3 && map.items.every(({ value }) => isScalar(value));
  },
});
process.stdout.write(document.toString({ lineWidth: 120 }));
