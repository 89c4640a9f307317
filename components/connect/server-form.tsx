import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { issueAt } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { type CredentialDraft, secretOf } from "@/components/connections/credential";
import { CredentialFields } from "@/components/connections/credential-fields";
import { RedirectUri } from "@/components/connections/redirect-uri";
import { isStdio, ServerAddress } from "@/components/connections/server-address";
import { FaultSummary, faultsUnder } from "@/components/forms/faults";
import { fromPairs, type Pair, PairsField } from "@/components/forms/pairs-field";
import { useChange } from "@/components/forms/use-apply";
import { useDraft } from "@/components/forms/use-draft";
import { Button } from "@/components/ui/button";
import { Card, CardBody } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import type { Server } from "@/lib/contract/schema/mcp";
import { parseJson } from "@/lib/platform/json";

type Reached = { address: string; credential: CredentialDraft; headers: Pair[] };

/** A server's tools, and how they were reached, unless that was by a stored Connection. */
export type Listed = { server: Server; server_json: string; reached?: Reached };

export const NO_TOOLS = "The server lists no tools. Check the address, and the credential's rights.";

type Props = { initial: Reached | undefined; onListed: (listed: Listed) => void };

export function ServerForm({ initial, onListed }: Props): ReactNode {
  const { api, base } = useTenant();
  const router = useRouter();
  const [key, setKey] = useState("");
  const { draft, change } = useDraft<Reached>(
    initial ?? { address: "", credential: { kind: "none", parts: {} }, headers: [] },
  );
  const address = draft.address.trim();
  const reached = { ...draft, address, headers: isStdio(address) ? [] : draft.headers };
  const connection = { base_url: address, secret: secretOf(reached.credential), headers: fromPairs(reached.headers) };
  const listing = useMutation({
    async mutationFn(): Promise<Listed> {
      const { server_json } = await api("POST /contracts/list-tools").send(connection);
      const server = parseJson(server_json) as unknown as Server;
      if (server.tools.length > 0) return { server, server_json, reached };
      throw new Error(NO_TOOLS);
    },
    onSuccess: onListed,
  });
  const saving = useChange(async () => {
    await api("POST /setups").send({ ...connection, key: key.trim() });
    router.push(`${base}/connect?app=${key.trim()}`);
  });
  const isOAuth = draft.credential.kind === "oauth2";
  const { error, isPending, mutate } = isOAuth ? saving : listing;
  return (
    <Form onSubmit={() => isPending || mutate()}>
      <Card>
        <CardBody className="flex flex-col gap-4">
          <ServerAddress
            value={draft.address}
            onChange={(address) => change({ address })}
            error={issueAt(error, "/base_url")}
          />
          <div className="grid gap-4 sm:grid-cols-2">
            <CredentialFields
              discovers
              value={draft.credential}
              onChange={(credential) => change({ credential })}
              faultAt={faultsUnder(error, "/secret")}
            />
          </div>
          {isOAuth && draft.credential.parts.client_id && <RedirectUri />}
          {!isStdio(draft.address) && (
            <PairsField
              label="Headers"
              noun="header"
              error={issueAt(error, "/headers")}
              pairs={draft.headers}
              onChange={(headers) => change({ headers })}
            />
          )}
          {isOAuth && (
            <Field
              label="App key"
              hint="With OAuth, the App is saved before its tools can be listed. Its key cannot be changed."
              error={issueAt(error, "/key")}
              className="max-w-sm"
            >
              <Input
                required
                spellCheck={false}
                autoCapitalize="none"
                value={key}
                onChange={({ target }) => setKey(target.value)}
              />
            </Field>
          )}
        </CardBody>
      </Card>
      <FaultSummary error={error} />
      <Button type="submit" variant="primary" className="self-end" busy={isPending}>
        {isOAuth ? "Save and continue" : "List its tools"}
      </Button>
    </Form>
  );
}
