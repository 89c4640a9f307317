import { Command, InvalidArgumentError } from "commander";
import { CommandError } from "@/lib/cli/exit";
import { type LocalFlags, withDatabase, withLocalFlags } from "@/lib/cli/local";
import { Problem } from "@/lib/platform/errors";
import { emailSchema } from "@/lib/platform/schemas";

const USUAL_URL = "http://127.0.0.1:3000";

const HELP = `
Use --tenant when that tenant's single sign-on is broken and no owner can get in.
It ends the member's old password at once, and turns require_single_sign_on off.`;

type Flags = LocalFlags & { tenant?: string };

function parseEmail(text: string): string {
  const { data } = emailSchema.safeParse(text);
  if (data) return data;
  throw new InvalidArgumentError("Give the email address with which the person signs in.");
}

async function printLink(email: string, { tenant: slug, ...flags }: Flags): Promise<void> {
  const { recoverAccount } = await import("@/lib/access/recover-account");
  const known = process.env.COUNTERSIGN_URL?.replace(/\/$/, "");
  const { url, isRequirementLifted } = await withDatabase(flags, (database) =>
    recoverAccount(database, { publicUrl: known || USUAL_URL, email, slug }),
  ).catch((error) => {
    throw error instanceof Problem ? new CommandError(error.message) : error;
  });
  console.log(
    `This link sets the password of ${email}. It works once, for 2 hours, while the server runs.\n\n  ${url}\n`,
  );
  if (!known) console.log(`COUNTERSIGN_URL is not set. If the server is not at ${USUAL_URL}, put its address there.`);
  if (isRequirementLifted) console.log(`"${slug}" no longer requires single sign-on. An owner can turn that on again.`);
}

export const resetPasswordCommand: Command = withLocalFlags(new Command("reset-password"))
  .description("print a link that sets someone's password, such as the operator's")
  .argument("<email>", "whose password", parseEmail)
  .option("--tenant <slug>", "also let the new password open this tenant, in place of its single sign-on")
  .addHelpText("after", HELP)
  .action(printLink);
