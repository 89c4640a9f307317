import { useSearchParams } from "next/navigation";
import { type Dispatch, type SetStateAction, useEffect, useState } from "react";
import { withQuery } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { stateOf, textOf } from "./kept-state";
import { firstState, type WizardState } from "./work";

export type Step = "App" | "Tools" | "Resources" | "Connection" | "Client";

type Wizard = {
  state: WizardState;
  setState: Dispatch<SetStateAction<WizardState>>;
  step: Step;
  go: (step: Step) => void;
  /** False where the browser has no room for it, so that a reload would lose it. */
  isKept: boolean;
};

/** The step that the address names, if the work has come so far. */
function stepOf(asked: string | null, { listed, work, done }: WizardState): Step {
  if (asked === null) return "App";
  if (done) return "Client";
  if (asked === "tools" && listed) return "Tools";
  if (!work || (asked !== "resources" && asked !== "connection")) return "App";
  return asked === "connection" && work.picked.size > 0 ? "Connection" : "Resources";
}

function restored(key: string): WizardState | null {
  try {
    const text = sessionStorage.getItem(key);
    return text === null ? null : stateOf(text);
  } catch {
    return null;
  }
}

/** Each step is an entry of the browser's history, and the work lasts as long as the tab. */
export function useWizard(saved: string | undefined): Wizard {
  const { slug, me } = useTenant();
  const key = `wizard ${slug} ${me.email} ${saved ?? ""}`;
  const [state, setState] = useState(() => restored(key) ?? firstState(saved ? "mcp" : "openapi"));
  const [isKept, setKept] = useState(true);
  useEffect(() => {
    try {
      // An older copy must not outlive a newer one that does not fit.
      sessionStorage.removeItem(key);
      if (state.listed || state.work || state.done) sessionStorage.setItem(key, textOf(state));
      setKept(true);
    } catch {
      setKept(false);
    }
  }, [key, state]);

  function go(step: Step): void {
    const address = withQuery(location.pathname, { app: saved, step: step === "App" ? null : step.toLowerCase() });
    history[step === "Client" ? "replaceState" : "pushState"](null, "", address);
  }

  return { state, setState, step: stepOf(useSearchParams().get("step"), state), go, isKept };
}
