import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { keysOf } from "@/components/ui/keys-of";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import { keepConfirmed, postReadsOf } from "@/lib/importer/post-reads";
import { choose, isAboutAny } from "@/lib/importer/select";
import { AuthorizeServer } from "./authorize-server";
import { ConfirmReads } from "./confirm-reads";
import { Connected } from "./connected";
import { ConnectionStep } from "./connection-step";
import { DocumentForm } from "./document-form";
import type { Imported } from "./imported";
import { stillMissing } from "./kept-state";
import { Notes } from "./notes";
import { ReadyMade } from "./ready-made";
import { ResourcePicker } from "./resource-picker";
import { type Listed, ServerForm } from "./server-form";
import { NO_CHOICES } from "./tool-choices";
import { ToolsStep } from "./tools-step";
import { type Step, useWizard } from "./use-wizard";
import { firstState, type Verdict, type WizardState, type Work, workOn } from "./work";

const STEPS: Record<Step, string> = {
  App: "An App is an OpenAPI document or an MCP server. Some come ready-made.",
  Tools: "Say which of the server's tools only read, and which belong together. None is called yet.",
  Resources: "Choose what agents may see. Each write that they propose waits for review, unless a rule decides it.",
  Connection: "Check the address and the credential, and test them on real records. The test only reads.",
  Client: "The App answered the test. Writes will come to the queue.",
};

const SAVED_STEPS: Partial<Record<Step, string>> = {
  App: "Let the gateway into the server, so that it can list the tools.",
  Connection: "Test the saved Connection on real records. The test only reads.",
};

const ENDS: Record<Verdict, { state: string; advice: string }> = {
  passed: { state: "connected", advice: STEPS.Client },
  failed: {
    state: "saved, but its test failed",
    advice: "No record could be read from it. Correct its Connection and test it there, or remove the App on its page.",
  },
  untested: {
    state: "saved, but not tested",
    advice: "No record has been read from it, so it is not known whether agents can. Test it on its Connection's page.",
  },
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
  const { state, setState, step, go, isKept } = useWizard(saved);
  const { source, listed, choices, work, done } = state;
  const isServer = step === "App" || !work ? source === "mcp" : work.imported.contract.protocol === "mcp";
  const steps = keysOf(STEPS).filter((each) => isServer || step === "Tools" || each !== "Tools");
  const isImported = step === "Resources" || step === "Connection";
  const finished = step === "Client" ? done : undefined;
  const begun = work?.imported.contract.name ?? listed?.server.name;
  const update = (part: Partial<WizardState>): void => setState((now) => ({ ...now, ...part }));

  function showTools(now: Listed): void {
    // What a person said of a tool holds only for the tool that they saw.
    const isSame = now.server_json === listed?.server_json;
    update({
      listed: now,
      choices: isSame ? choices : NO_CHOICES,
      work: isSame && work ? { ...work, draft: { ...work.draft, ...now.reached } } : undefined,
      done: undefined,
    });
    go("Tools");
  }

  function start(imported: Imported, entry = state.entry): void {
    const kept = imported.contract.protocol === "mcp" ? listed : undefined;
    update({ entry, listed: kept, work: workOn(imported, state), done: undefined });
    go("Resources");
  }

  function later(work: Work): ReactNode {
    const { imported, picked, confirmed } = work;
    const chosen = choose(imported.contract, [...picked.keys()]);
    const contract = keepConfirmed(chosen, confirmed);
    const change = (part: Partial<Work> | ((now: Work) => Partial<Work>)): void =>
      setState((now) => ({
        ...now,
        work: now.work && { ...now.work, ...(typeof part === "function" ? part(now.work) : part) },
      }));
    if (step === "Connection") {
      return (
        <ConnectionStep
          {...{ work, contract, saved }}
          missing={stillMissing(state)}
          onChange={change}
          onBack={() => go("Resources")}
          onConnected={(done) => {
            setState({ ...firstState(isServer ? "mcp" : "openapi"), done });
            go("Client");
          }}
        />
      );
    }
    return (
      <>
        <ResourcePicker
          grants
          contract={imported.contract}
          withheld={imported.readyMade?.withheld}
          picked={picked}
          onChange={(picked) => change({ picked })}
        />
        <ConfirmReads
          reads={postReadsOf(chosen)}
          confirmed={confirmed}
          onChange={(confirmed) => change({ confirmed })}
        />
        <Notes notes={imported.notes.filter(isAboutAny(imported.contract, contract))} />
        <div className="flex justify-between gap-2">
          <Button onClick={() => go(isServer ? "Tools" : "App")}>Back</Button>
          <Button variant="primary" disabled={picked.size === 0} onClick={() => go("Connection")}>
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
          finished
            ? `${finished.name} is ${ENDS[finished.verdict].state}`
            : `Connect ${(isImported && begun) || saved || "an App"}`
        }
        description={finished ? ENDS[finished.verdict].advice : ((saved && SAVED_STEPS[step]) ?? STEPS[step])}
      />
      <Progress steps={steps} current={step} />
      {!isKept && <Notice tone="warning">The browser cannot store this work, so a reload would lose it.</Notice>}
      {step === "App" && begun !== undefined && (
        <Notice
          action={
            <span className="flex gap-2">
              <Button size="sm" onClick={() => setState(firstState(source))}>
                Discard
              </Button>
              <Button size="sm" onClick={() => go(work ? "Resources" : "Tools")}>
                Go on
              </Button>
            </span>
          }
        >
          You have begun to connect {begun}.
        </Notice>
      )}
      {saved
        ? step === "App" && <AuthorizeServer app={saved} onListed={showTools} />
        : step !== "Client" && (
            <Tabs hidden={step !== "App"} value={source} onValueChange={(source) => update({ source })}>
              <TabList aria-label="Kind of App">
                <Tab value="openapi">OpenAPI document</Tab>
                <Tab value="mcp">MCP server</Tab>
              </TabList>
              <TabPanel value="openapi" className="space-y-4">
                <DocumentForm initial={state.entry} onImported={start} />
                <ReadyMade onChosen={start} />
              </TabPanel>
              <TabPanel value="mcp">
                <ServerForm initial={listed?.reached} onListed={showTools} />
              </TabPanel>
            </Tabs>
          )}
      {listed && step === "Tools" && (
        <ToolsStep
          {...{ listed, saved, choices }}
          onChange={(choices) => update({ choices })}
          onBack={() => go("App")}
          onImported={(imported) => start(imported)}
        />
      )}
      {work && isImported && later(work)}
      {finished && <Connected {...finished} />}
    </>
  );
}
