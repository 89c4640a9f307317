import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { PageHeader } from "@/components/ui/page-header";
import type { ConfigChange } from "@/lib/apply/applying";
import { choose, isAboutAny } from "@/lib/importer/openapi/select";
import { Connected } from "./connected";
import { type ConnectionDraft, firstDraft } from "./connection-draft";
import { ConnectionStep } from "./connection-step";
import { DocumentForm, type Imported } from "./document-form";
import { Notes } from "./notes";
import { firstPicked, type Picked, ResourcePicker } from "./resource-picker";

const STEPS = [
  ["Document", "Countersign reads the App's OpenAPI document, and finds its records and how to reach them."],
  ["Resources", "Choose what agents may see. Each write that they propose waits for a person's review."],
  ["Connection", "Enter a credential, and check the import's guesses against real records. The test only reads."],
  ["Client", "Agents can read now, and their writes will come to the queue."],
] as const;

type Work = { imported: Imported; picked: Picked; draft: ConnectionDraft; changes: ConfigChange[] };

function Progress({ step }: { step: number }): ReactNode {
  return (
    // A new list takes the focus, since the button that was pressed has gone.
    <ol
      key={step}
      ref={(list) => void (step > 0 && document.activeElement === document.body && list?.focus())}
      tabIndex={-1}
      aria-label="Steps"
      className="flex gap-2 outline-none"
    >
      {STEPS.map(([name], at) => (
        <li
          key={name}
          aria-current={at === step ? "step" : undefined}
          className={cn(
            "flex-1 border-t-2 pt-1.5 text-xs",
            at <= step && "border-primary",
            at === step ? "font-medium" : "text-muted",
          )}
        >
          {name}
        </li>
      ))}
    </ol>
  );
}

export function Wizard(): ReactNode {
  const [step, setStep] = useState(0);
  const [work, setWork] = useState<Work>();
  const name = step > 0 && work?.imported.contract.name;

  function start(imported: Imported): void {
    // Someone who came back to change the key has nothing to enter again.
    const isSame = work && work.imported.contract.name === imported.contract.name && work.imported.url === imported.url;
    setWork({
      imported,
      changes: [],
      picked: isSame ? work.picked : firstPicked(imported.contract),
      draft: isSame ? work.draft : firstDraft(imported),
    });
    setStep(1);
  }

  function later({ imported, picked, draft, changes }: Work, change: (part: Partial<Work>) => void): ReactNode {
    const contract = choose(imported.contract, [...picked.keys()]);
    if (step === 3) return <Connected agent={draft.agent.trim()} changes={changes} />;
    if (step === 2) {
      return (
        <ConnectionStep
          {...{ imported, contract, draft }}
          writable={[...picked].flatMap(([key, access]) => (access === "write" ? [key] : []))}
          onChange={(draft) => change({ draft })}
          onBack={() => setStep(1)}
          onConnected={(changes) => {
            change({ changes });
            setStep(3);
          }}
        />
      );
    }
    return (
      <>
        <ResourcePicker grants contract={imported.contract} picked={picked} onChange={(picked) => change({ picked })} />
        <Notes notes={imported.notes.filter(isAboutAny(imported.contract, contract))} />
        <div className="flex justify-between gap-2">
          <Button onClick={() => setStep(0)}>Back</Button>
          <Button variant="primary" disabled={picked.size === 0} onClick={() => setStep(2)}>
            Continue
          </Button>
        </div>
      </>
    );
  }

  return (
    <>
      <PageHeader
        title={step === 3 ? `${name} is connected` : `Connect ${name || "an App"}`}
        description={STEPS[step]?.[1]}
      />
      <Progress step={step} />
      <div hidden={step > 0}>
        <DocumentForm onImported={start} />
      </div>
      {work && step > 0 && later(work, (part) => setWork({ ...work, ...part }))}
    </>
  );
}
