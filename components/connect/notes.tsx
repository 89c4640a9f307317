import { type ReactNode, useState } from "react";
import { Card } from "@/components/ui/card";
import { formatNumber } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import type { Note } from "@/lib/importer/report";

const TITLES: Record<Note["kind"], string> = {
  read_only: "Calls that are taken to only read",
  fault: "Faults in the document",
  merge: "Compared with your Contract",
  guess: "Guesses",
  left_out: "Operations left out",
};

function Section({ title, notes }: { title: string; notes: readonly Note[] }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="cursor-pointer px-4 py-2 font-medium hover:bg-hover">
        {title} <span className="font-normal text-muted">{formatNumber(notes.length)}</span>
      </summary>
      <ul className="wrap-anywhere space-y-1.5 px-4 pb-3">
        {isOpen &&
          [...new Map(notes.map((note) => [`${note.about} ${note.message}`, note]))].map(
            ([key, { about, message }]) => (
              <li key={key}>
                <span className="mr-2 font-mono text-muted text-xs">
                  <VisibleText text={about} />
                </span>
                <VisibleText text={message} />
              </li>
            ),
          )}
      </ul>
    </details>
  );
}

/** The import's report, folded. */
export function Notes({ notes }: { notes: readonly Note[] }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <Card className="divide-y">
      {Object.entries(TITLES).map(([kind, title]) => {
        const own = notes.filter((note) => note.kind === kind);
        return own.length > 0 && <Section key={kind} title={title} notes={own} />;
      })}
    </Card>
  );
}
