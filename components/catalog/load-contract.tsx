import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { issueAt } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { FormDialog } from "@/components/forms/form-dialog";
import { useDraft } from "@/components/forms/use-draft";
import { Field, Input, Textarea } from "@/components/ui/field";
import { plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import type { AppView } from "@/lib/catalog/apps";
import type { ContractCheck } from "@/lib/catalog/check-contract";
import { ReviewCandidate } from "./review-candidate";

type Source = { url?: string; text?: string };

type Props = {
  /** The App that it must be a revision of. */
  app?: AppView;
  /** Checked at once. */
  given?: Source;
  onClose: () => void;
};

function Faults({ faults }: Pick<ContractCheck, "faults">): ReactNode {
  return (
    <Notice tone="danger" role="alert" title={`${plural(faults.length, "fault")}. Nothing was changed.`}>
      <ul className="mt-1 space-y-1.5">
        {faults.map(({ line, path, message }) => (
          <li key={`${line} ${path} ${message}`}>
            <span className="block font-mono text-muted text-xs">
              Line {line} {path}
            </span>
            {message}
          </li>
        ))}
      </ul>
    </Notice>
  );
}

/** Takes a Contract from a URL, a file or the clipboard, and shows what it would change before it is saved. */
export function LoadContract({ app, given, onClose }: Props): ReactNode {
  const { api } = useTenant();
  const { draft, change, bind } = useDraft({
    from: given?.text ? "text" : "url",
    url: app?.source_url ?? "",
    text: "",
    ...given,
  });
  const [asked, setAsked] = useState(given && { source: given, attempt: 0 });
  // Never fetched again by itself: what is saved must be what was on the screen.
  const check = useQuery({
    queryKey: ["contract check", asked],
    queryFn: () => api("POST /contracts/check").send(asked?.source ?? {}),
    enabled: asked !== undefined,
    staleTime: "static",
    gcTime: 0,
    retry: false,
  });
  const { candidate, faults = [] } = check.data ?? {};
  if (candidate && (!app || candidate.key === app.key)) {
    return (
      <ReviewCandidate
        candidate={candidate}
        url={asked?.source.url}
        onBack={() => setAsked(undefined)}
        onClose={onClose}
      />
    );
  }

  function submit(): void {
    const source = draft.from === "url" ? { url: draft.url.trim() } : { text: draft.text };
    setAsked({ source, attempt: (asked?.attempt ?? 0) + 1 });
  }

  async function upload(file: File | undefined): Promise<void> {
    if (file) change({ text: await file.text() });
  }

  return (
    <FormDialog
      wide
      title={app ? `New revision of ${app.name}` : "Load a Contract"}
      description="You will see what it changes before anything is saved."
      action="Check"
      change={{ isPending: check.isFetching, error: check.error }}
      onSubmit={submit}
      onClose={onClose}
    >
      <Tabs value={draft.from} onValueChange={(from) => change({ from })}>
        <TabList aria-label="Where the Contract is">
          <Tab value="url">From a URL</Tab>
          <Tab value="text">Paste or upload</Tab>
        </TabList>
        <TabPanel value="url">
          <Field
            label="Address"
            hint="It is read without a credential, and kept so that you can refresh from it."
            error={issueAt(check.error, "/url")}
          >
            <Input required inputMode="url" placeholder="https://app.example.com/contract.json" {...bind("url")} />
          </Field>
        </TabPanel>
        <TabPanel value="text" className="space-y-3">
          <Field label="Contract" hint="YAML or JSON.">
            <Textarea
              required
              rows={10}
              wrap="off"
              spellCheck={false}
              className="font-mono text-xs"
              {...bind("text")}
            />
          </Field>
          <input
            type="file"
            aria-label="Upload a file"
            accept=".yaml,.yml,.json"
            className="max-w-full text-muted file:mr-3 file:h-8 file:rounded-md file:border file:border-line-strong file:bg-raised file:px-3 file:font-medium file:text-ink"
            onChange={(event) => upload(event.target.files?.[0])}
          />
        </TabPanel>
      </Tabs>
      {faults.length > 0 && <Faults faults={faults} />}
      {candidate && (
        <Notice tone="danger" role="alert" title="This is another App's Contract">
          Its key is “{candidate.key}”, not “{app?.key}”. To add that App, load it from the catalog.
        </Notice>
      )}
    </FormDialog>
  );
}
