import { useMutation } from "@tanstack/react-query";
import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { Button, buttonClass } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { FormError } from "@/components/ui/notice";
import { QueryState } from "@/components/ui/query-state";
import type { Server } from "@/lib/contract/schema/mcp";
import { parseJson } from "@/lib/platform/json";
import { type Listed, NO_TOOLS } from "./server-form";

/** The wizard's first step for an App that was saved without tools, whose Connection has the same name. */
export function AuthorizeServer({ app, onListed }: { app: string; onListed: (listed: Listed) => void }): ReactNode {
  const { api } = useTenant();
  const query = useApi(api("GET /connections/{name}", { name: app }), { refetchOnWindowFocus: "always" });
  const link = useMutation({ mutationFn: () => api("POST /connections/{name}/connect-links", { name: app }).send({}) });
  const listing = useMutation({
    async mutationFn(): Promise<Listed> {
      const { connections, listings } = await api("POST /apps/{key}/pins/compare", { key: app }).send({});
      const own = connections.find(({ name }) => name === app);
      if (!own) throw new Error(`The Connection ${app} is disabled. Enable it first.`);
      const server_json = listings.find((each) => each.connections.includes(app))?.server_json;
      if (own.error || !server_json) throw new Error(own.error ?? NO_TOOLS);
      return { server: parseJson(server_json) as unknown as Server, server_json };
    },
    onSuccess: onListed,
  });
  return (
    <QueryState query={query}>
      {({ connection }) => (
        <>
          <Card>
            <CardHeader
              title={`The Connection ${app} is saved`}
              description={<span className="wrap-anywhere">{connection.base_url}</span>}
            />
            <CardBody className="flex flex-col items-start gap-3">
              {connection.needs_authorization ? (
                <>
                  <p>
                    The server lists its tools only after someone has signed in to it. Agents will act in it as that
                    person. Come back here afterwards.
                  </p>
                  {link.data ? (
                    <a
                      href={link.data.url}
                      target="_blank"
                      rel="noreferrer"
                      className={buttonClass({ variant: "primary" })}
                    >
                      <ExternalLink />
                      Open the link
                    </a>
                  ) : (
                    <Button variant="primary" busy={link.isPending} onClick={() => link.mutate()}>
                      Make a link to sign in
                    </Button>
                  )}
                </>
              ) : (
                <p>It needs no one to sign in now. No agent can use it until you have chosen its tools.</p>
              )}
            </CardBody>
          </Card>
          <FormError error={listing.error ?? link.error} />
          <Button
            variant={connection.needs_authorization ? "secondary" : "primary"}
            className="self-end"
            busy={listing.isPending}
            onClick={() => listing.mutate()}
          >
            List its tools
          </Button>
        </>
      )}
    </QueryState>
  );
}
