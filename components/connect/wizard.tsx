import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { PageHeader } from "@/components/ui/page-header";
import type { ConfigChange } from "@/lib/apply/applying";
import { keepConfirmed, postReadsOf } from "@/lib/importer/post-reads";
import { choose, isAboutAny } from "@/lib/importer/select";
import { ConfirmReads } from "./confirm-reads";
import { Connected } from "./connected";
import { attributeNames, type ConnectionDraft, firstDraft } from "./connection-draft";
import { ConnectionStep } from "./connection-step";
import { DocumentForm, type Imported } from "./document-form";
import { Notes } from "./notes";
import { ReadyMade } from "./ready-made";
import { firstPicked, type Picked, ResourcePicker } from "./resource-picker";

const STEPS = [
  ["App", "Import the App's OpenAPI document, or choose a ready-made App."],
  ["Resources", "Choose what agents may see. Each write that they propose waits for a person's review."],
  ["Connection", "Enter a credential, and test it on real records. The test only reads."],
  ["Client", "Agents can read now, and their writes will come to the queue."],
] as const;

const UNTESTED =
  "No record has been read from it, so it is not known whether agents can. Test it on its Connection's page.";

type Work = {
  imported: Imported;
  picked: Picked;
  /** The POST routes that the person says only read. */
  confirmed: ReadonlySet<string>;
  draft: ConnectionDraft;
  changes: ConfigChange[];
  isTested: boolean;
};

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
  const isUntested = step === 3 && !work?.isTested;

  function start(imported: Imported): void {
    // Someone who came back to change the key has nothing to enter again.
    const isSame =
      work &&
      work.imported.contract.name === imported.contract.name &&
      work.imported.url === imported.url &&
      !work.imported.readyMade === !imported.readyMade;
    setWork({
      imported,
      changes: [],
      isTested: false,
      confirmed: new Set(),
      picked: isSame ? work.picked : firstPicked(imported.contract),
      draft: isSame ? work.draft : firstDraft(imported),
    });
    setStep(1);
  }

  function later(
    { imported, picked, confirmed, draft, changes }: Work,
    change: (part: Partial<Work>) => void,
  ): ReactNode {
    const chosen = choose(imported.contract, [...picked.keys()]);
    const contract = keepConfirmed(chosen, confirmed);
    if (step === 3)
      return <Connected agent={draft.agent.trim()} changes={changes} attributes={attributeNames(draft)} />;
    if (step === 2) {
      return (
        <ConnectionStep
          {...{ imported, contract, draft }}
          writable={[...picked].flatMap(([key, access]) => (access === "write" ? [key] : []))}
          onChange={(draft) => change({ draft })}
          onBack={() => setStep(1)}
          onConnected={(changes, isTested) => {
            change({ changes, isTested });
            setStep(3);
          }}
        />
      );
    }
    return (
      <>
        <ResourcePicker grants contract={imported.contract} picked={picked} onChange={(picked) => change({ picked })} />
        <ConfirmReads
          reads={postReadsOf(chosen)}
          confirmed={confirmed}
          onChange={(confirmed) => change({ confirmed })}
        />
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
        title={
          step === 3
            ? `${name} is ${isUntested ? "saved, but not tested" : "connected"}`
            : `Connect ${name || "an App"}`
        }
        description={isUntested ? UNTESTED : STEPS[step]?.[1]}
      />
      <Progress step={step} />
      <div hidden={step > 0} className="space-y-4">
        <DocumentForm onImported={start} />
        <ReadyMade onChosen={start} />
      </div>
      {work && step > 0 && later(work, (part) => setWork({ ...work, ...part }))}
    </>
  );
}
