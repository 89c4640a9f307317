import { z } from "zod";
import type { Protocol } from "@/lib/contract/catalog";

export const noteSchema = z.object({
  kind: z
    .enum(["read_only", "guess", "left_out", "fault", "merge"])
    .describe(
      "A POST or a tool that is taken to only read; any other guess to check; an operation left out; a fault of the document; what a second import did.",
    ),
  about: z.string().describe("A Resource's key, a route, a tool, or a JSON Pointer into the document."),
  message: z.string(),
});
export type Note = z.output<typeof noteSchema>;

/** Takes down a guess about one Resource. */
export type Guess = (message: string) => void;

const HEADINGS: Record<Note["kind"], string> = {
  read_only: "POSTs that are taken to only read, and so run without approval",
  fault: "Faults in the document",
  guess: "Guesses",
  left_out: "Left out",
  merge: "Compared with your Contract",
};

export function reportText(notes: readonly Note[], protocol: Protocol = "http"): string {
  const hinted = { read_only: "Guessed to be read-only, so that they run without approval" };
  return Object.entries({ ...HEADINGS, ...(protocol === "mcp" && hinted) })
    .map(([kind, heading]) => {
      const lines = notes.filter((note) => note.kind === kind).map(({ about, message }) => `  ${about}: ${message}\n`);
      return lines.length > 0 ? `${heading} (${lines.length})\n${lines.join("")}\n` : "";
    })
    .join("");
}
