import { useMutation } from "@tanstack/react-query";
import { FileUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { issueAt } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { FaultSummary } from "@/components/forms/faults";
import { Button } from "@/components/ui/button";
import { Card, CardBody } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { AppKeyField } from "./app-key-field";
import { asImported, type Imported } from "./imported";
import { useFreeKey } from "./use-free-key";

type Entry = { address: string; key: string };
type Props = { into?: string; initial?: Entry; onImported: (imported: Imported, entry: Entry) => void };

/** Takes an OpenAPI document by its address or as a file. */
export function DocumentForm({ into, initial, onImported }: Props): ReactNode {
  const { api } = useTenant();
  const [address, setAddress] = useState(initial?.address ?? "");
  const [key, setKey] = useState(initial?.key ?? "");
  const [file, setFile] = useState<File>();
  const withFreeKey = useFreeKey();
  const importing = useMutation({
    async mutationFn(): Promise<Imported> {
      const url = file ? undefined : address.trim();
      const answer = await api("POST /contracts/import").send({
        url,
        text: await file?.text(),
        into,
        key: key.trim() || undefined,
      });
      const imported = asImported(answer, url);
      return into ? imported : withFreeKey(imported);
    },
    onSuccess: (imported) => onImported(imported, { address, key }),
  });
  return (
    <Form onSubmit={() => importing.isPending || importing.mutate()}>
      <Card>
        <CardBody className="flex flex-col gap-4">
          <Field
            label="Address of the OpenAPI document"
            hint="Swagger 2.0, or OpenAPI 3.0 or 3.1, in JSON or YAML."
            error={issueAt(importing.error, "/url")}
          >
            <Input
              required={!file}
              inputMode="url"
              spellCheck={false}
              placeholder="https://app.example.com/openapi.json"
              value={address}
              onChange={(event) => {
                setAddress(event.target.value);
                setFile(undefined);
              }}
            />
          </Field>
          <label className="relative flex min-h-20 items-center justify-center gap-2 rounded-md border border-line-strong border-dashed px-3 text-muted outline-accent hover:bg-hover has-focus-visible:outline-2">
            <FileUp className="size-4 shrink-0" />
            <span className={file ? "sr-only" : undefined}>Or choose a file, or drop one here</span>
            {file && <span className="wrap-anywhere font-medium text-ink">{file.name}</span>}
            <input
              type="file"
              accept=".json,.yaml,.yml"
              className="absolute inset-0 w-full cursor-pointer opacity-0"
              onChange={({ target }) => {
                setFile(target.files?.[0]);
                setAddress("");
                // So that choosing the same file again, once it is corrected, counts as a change.
                target.value = "";
              }}
            />
          </label>
          {!into && (
            <AppKeyField
              value={key}
              onChange={setKey}
              placeholder="From the document's title"
              error={issueAt(importing.error, "/key")}
            />
          )}
        </CardBody>
      </Card>
      <FaultSummary error={importing.error} />
      <Button type="submit" variant="primary" className="self-end" busy={importing.isPending}>
        Import
      </Button>
    </Form>
  );
}
