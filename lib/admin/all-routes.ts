import { oauthRoutes } from "@/lib/gateway/oauth/routes";
import { agentRoutes } from "@/lib/gateway/routes";
import { deploymentRoutes } from "./routes/agents";
import { assignmentRoutes } from "./routes/assignments";
import { attentionRoutes } from "./routes/attention";
import { auditRoutes } from "./routes/audit";
import { catalogRoutes } from "./routes/catalog";
import { configurationRoutes } from "./routes/configuration";
import { connectLinkRoutes } from "./routes/connect-links";
import { connectionRoutes } from "./routes/connections";
import { credentialRoutes } from "./routes/credentials";
import { importRoutes } from "./routes/imports";
import { invitationRoutes } from "./routes/invitations";
import { memberRoutes } from "./routes/members";
import { metricsRoutes } from "./routes/metrics";
import { notificationRoutes } from "./routes/notifications";
import { passwordRoutes } from "./routes/passwords";
import { planRoutes } from "./routes/plans";
import { withReference } from "./routes/reference";
import { retentionRoutes } from "./routes/retention";
import { ruleRoutes } from "./routes/rules";
import { runLogRoutes } from "./routes/run-log";
import { serverRoutes } from "./routes/server";
import { signatureRoutes } from "./routes/signatures";
import { singleSignOnRoutes } from "./routes/single-sign-on";
import { slackRoutes } from "./routes/slack";
import { tokenRoutes } from "./routes/tokens";

// Each list is `as const`. An annotation such as `Route[]` would erase the types that the console's calls go by.
const DECLARED = [
  ...agentRoutes,
  ...attentionRoutes,
  ...auditRoutes,
  ...configurationRoutes,
  ...assignmentRoutes,
  ...connectionRoutes,
  ...deploymentRoutes,
  ...memberRoutes,
  ...runLogRoutes,
  ...importRoutes,
  ...invitationRoutes,
  ...planRoutes,
  ...ruleRoutes,
  ...retentionRoutes,
  ...serverRoutes,
  ...tokenRoutes,
  ...catalogRoutes,
  ...oauthRoutes,
  ...metricsRoutes,
  ...notificationRoutes,
  ...slackRoutes,
  ...passwordRoutes,
  ...singleSignOnRoutes,
  ...credentialRoutes,
  ...connectLinkRoutes,
  ...signatureRoutes,
] as const;

/** Every route of the server. The agents' come first, because they are tried in order and called most. */
export const ROUTES = withReference<(typeof DECLARED)[number]>(DECLARED);

export type AnyRoute = (typeof ROUTES)[number];
