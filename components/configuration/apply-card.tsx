import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { serverApi } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useChange } from "@/components/forms/use-apply";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Field, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { plural } from "@/components/ui/format";
import { FormError } from "@/components/ui/notice";
import { Changes, Faults, Warnings } from "./outcome";
import { readFile, type Seen, submitText } from "./submit-text";

const EXAMPLE = "customers:\n  - { key: globex, name: Globex }";

function selectLine(area: HTMLTextAreaElement, line: number): void {
  const lines = area.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
  area.focus();
  area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  area.scrollTop = (area.scrollHeight * (line - 1)) / lines.length - area.clientHeight / 2;
}

export function ApplyCard(): ReactNode {
  const { api } = useTenant();
  const [text, setText] = useState("");
  const [area, chooser] = [useRef<HTMLTextAreaElement>(null), useRef<HTMLInputElement>(null)];
  const submit = useChange((request: { text: string; seen?: Seen }) => submitText(api, request.text, request.seen));
  const upload = useMutation({
    mutationFn: readFile,
    onSuccess(read) {
      setText(read);
      submit.mutate({ text: read });
    },
  });
  // An outcome counts only for the text that it came from, so that nothing is applied unseen.
  const outcome = submit.variables?.text === text ? submit.data : undefined;
  const applied = submit.variables?.seen !== undefined;
  const dryRun = outcome && "changes" in outcome && !applied ? outcome : undefined;
  const waiting = dryRun?.changes.length ?? 0;
  const showLine = (line: number): void => {
    if (area.current) selectLine(area.current, line);
  };

  return (
    <Card>
      <CardHeader
        title="Apply"
        description="Each entry replaces the one of its name, and the rest is left alone. All of it is applied, or none."
        actions={
          <Button busy={upload.isPending} onClick={() => chooser.current?.click()}>
            <Upload />
            Upload a file
          </Button>
        }
      />
      <CardBody>
        <Form onSubmit={() => submit.mutate({ text })}>
          <input
            ref={chooser}
            hidden
            type="file"
            accept=".yaml,.yml,.json"
            onChange={({ target }) => {
              for (const file of target.files ?? []) upload.mutate(file);
              target.value = "";
            }}
          />
          <Field
            label="Configuration"
            hint={
              <>
                YAML or JSON. Editors can check it against{" "}
                <a className="link" href={serverApi("GET /api/v1/schemas/configuration.json").url}>
                  its JSON Schema
                </a>
                .
              </>
            }
          >
            <Textarea
              ref={area}
              required
              rows={14}
              wrap="off"
              spellCheck={false}
              placeholder={EXAMPLE}
              className="font-mono text-xs leading-5"
              value={text}
              onChange={({ target }) => {
                setText(target.value);
                upload.reset();
              }}
            />
          </Field>
          <div className="flex gap-2">
            <Button type="submit" variant={waiting ? "secondary" : "primary"} busy={submit.isPending}>
              {submit.isPending && applied ? "Applying" : "Dry run"}
            </Button>
            {waiting > 0 && (
              <Button variant="primary" onClick={() => submit.mutate({ text, seen: dryRun?.seen })}>
                Apply {plural(waiting, "change")}
              </Button>
            )}
          </div>
          <FormError error={upload.error ?? submit.error} />
          {outcome &&
            ("faults" in outcome ? (
              <Faults faults={outcome.faults} onShow={showLine} />
            ) : (
              <>
                <Warnings warnings={outcome.warnings} onShow={showLine} />
                <Changes changes={outcome.changes} applied={applied} />
              </>
            ))}
        </Form>
      </CardBody>
    </Card>
  );
}
