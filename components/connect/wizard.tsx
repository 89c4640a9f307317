import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { keysOf } from "@/components/ui/keys-of";
import { PageHeader } from "@/components/ui/page-header";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import type { ConfigChange } from "@/lib/apply/applying";
import { keepConfirmed, postReadsOf } from "@/lib/importer/post-reads";
import { choose, isAboutAny } from "@/lib/importer/select";
import { AuthorizeServer } from "./authorize-server";
import { ConfirmReads } from "./confirm-reads";
import { Connected } from "./connected";
import { attributeNames, type ConnectionDraft, firstDraft } from "./connection-draft";
import { ConnectionStep } from "./connection-step";
import { DocumentForm } from "./document-form";
import type { Imported } from "./imported";
import { Notes } from "./notes";
import { ReadyMade } from "./ready-made";
import { firstPicked, type Picked, ResourcePicker } from "./resource-picker";
import { type Listed, ServerForm } from "./server-form";
import { NO_CHOICES } from "./tool-choices";
import { ToolsStep } from "./tools-step";

const STEPS = {
  App: "An App is an OpenAPI document or an MCP server. Some come ready-made.",
  Tools: "Say which of the server's tools only read, and which belong together. None is called yet.",
  Resources: "Choose what agents may see. Each write that they propose waits for a person's review.",
  Connection: "Check the address and the credential, and test them on real records. The test only reads.",
  Client: "Agents can read now, and their writes will come to the queue.",
} as const;
type Step = keyof typeof STEPS;

const SAVED_STEPS: Partial<Record<Step, string>> = {
  App: "Let the gateway into the server, so that it can list the tools.",
  Connection: "Test the saved Connection on real records. The test only reads.",
};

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

function Progress({ steps, current }: { steps: readonly Step[]; current: Step }): ReactNode {
  const step = steps.indexOf(current);
  return (
    // A new list takes the focus, since the button that was pressed has gone.
    <ol
      key={step}
      ref={(list) => void (step > 0 && document.activeElement === document.body && list?.focus())}
      tabIndex={-1}
      aria-label="Steps"
      className="flex gap-2 outline-none"
    >
      {steps.map((name, at) => (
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

/** `saved` is the key of an MCP App that waits for its tools to be chosen. */
export function Wizard({ saved }: { saved?: string }): ReactNode {
  const [step, setStep] = useState<Step>("App");
  const [source, setSource] = useState(saved ? "mcp" : "openapi");
  const [listed, setListed] = useState<Listed>();
  const [choices, setChoices] = useState(NO_CHOICES);
  const [work, setWork] = useState<Work>();
  const isServer = source === "mcp";
  const steps = keysOf(STEPS).filter((each) => isServer || each !== "Tools");
  const isImported = step !== "App" && step !== "Tools";
  const name = isImported && work?.imported.contract.name;
  const isUntested = step === "Client" && !work?.isTested;

  function showTools(now: Listed): void {
    // What a person said of a tool holds only for the tool that they saw.
    if (now.server_json !== listed?.server_json) setChoices(NO_CHOICES);
    setListed(now);
    setWork(undefined);
    setStep("Tools");
  }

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
      picked: isSame && !isServer ? work.picked : firstPicked(imported.contract),
      draft: isSame ? work.draft : { ...firstDraft(imported), ...(isServer && listed?.reached) },
    });
    setStep("Resources");
  }

  function later(
    { imported, picked, confirmed, draft, changes }: Work,
    change: (part: Partial<Work>) => void,
  ): ReactNode {
    const chosen = choose(imported.contract, [...picked.keys()]);
    const contract = keepConfirmed(chosen, confirmed);
    if (step === "Client")
      return <Connected agent={draft.agent.trim()} changes={changes} attributes={attributeNames(draft)} />;
    if (step === "Connection") {
      return (
        <ConnectionStep
          {...{ imported, contract, draft, saved }}
          writable={[...picked].flatMap(([key, access]) => (access === "write" ? [key] : []))}
          onChange={(draft) => change({ draft })}
          onBack={() => setStep("Resources")}
          onConnected={(changes, isTested) => {
            change({ changes, isTested });
            setStep("Client");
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
          <Button onClick={() => setStep(isServer ? "Tools" : "App")}>Back</Button>
          <Button variant="primary" disabled={picked.size === 0} onClick={() => setStep("Connection")}>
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
          step === "Client"
            ? `${name} is ${isUntested ? "saved, but not tested" : "connected"}`
            : `Connect ${name || saved || "an App"}`
        }
        description={isUntested ? UNTESTED : ((saved && SAVED_STEPS[step]) ?? STEPS[step])}
      />
      <Progress steps={steps} current={step} />
      {saved ? (
        step === "App" && <AuthorizeServer app={saved} onListed={showTools} />
      ) : (
        <Tabs hidden={step !== "App"} value={source} onValueChange={setSource}>
          <TabList aria-label="Kind of App">
            <Tab value="openapi">OpenAPI document</Tab>
            <Tab value="mcp">MCP server</Tab>
          </TabList>
          <TabPanel value="openapi" className="space-y-4">
            <DocumentForm onImported={start} />
            <ReadyMade onChosen={start} />
          </TabPanel>
          <TabPanel value="mcp">
            <ServerForm onListed={showTools} />
          </TabPanel>
        </Tabs>
      )}
      {listed && step === "Tools" && (
        <ToolsStep
          {...{ listed, saved, choices }}
          onChange={setChoices}
          onBack={() => setStep("App")}
          onImported={start}
        />
      )}
      {work && isImported && later(work, (part) => setWork({ ...work, ...part }))}
    </>
  );
}
