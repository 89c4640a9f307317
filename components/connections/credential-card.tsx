import type { ReactNode } from "react";
import { Muted, When } from "@/components/listing/cells";
import type { OpenDialog } from "@/components/listing/use-dialogs";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import type { ConnectionDetail } from "@/lib/admin/views/connections";
import { RenewalLinkDialog } from "./connect-link-dialog";
import { CREDENTIAL_KINDS, kindOf } from "./credential";
import { RotateDialog } from "./rotate-dialog";

export function CredentialCard({ connection, open }: { connection: ConnectionDetail; open: OpenDialog }): ReactNode {
  const { name, secret_type, secret_set_at } = connection;
  const link = (): void => open((onClose) => <RenewalLinkDialog connection={name} onClose={onClose} />);
  const rotate = (): void => open((onClose) => <RotateDialog connection={connection} onClose={onClose} />);
  return (
    <Card>
      <CardHeader
        title="Credential"
        actions={
          <>
            {secret_type && (
              <Button size="sm" onClick={link}>
                Connect link
              </Button>
            )}
            <Button size="sm" onClick={rotate}>
              {secret_type ? "Rotate" : "Set"}
            </Button>
          </>
        }
      />
      <CardBody className="flex flex-col gap-3">
        {connection.needs_authorization && (
          <Notice
            tone="warning"
            action={
              <Button size="sm" onClick={link}>
                Authorize
              </Button>
            }
          >
            Calls are refused until someone authorizes it in the App.
          </Notice>
        )}
        <Facts>
          <Fact name="Kind">{CREDENTIAL_KINDS[kindOf(secret_type)].label}</Fact>
          {secret_type && (
            <>
              <Fact name="Set">
                <When time={secret_set_at} />
              </Fact>
              <Fact name="Value">
                <Muted>Encrypted. It can be replaced, never read.</Muted>
              </Fact>
            </>
          )}
        </Facts>
      </CardBody>
    </Card>
  );
}
