import type { Applicant, ClientMetadata } from "@/lib/connectors/protocols";
import type { Config } from "@/lib/platform/config";

/** One for each tenant, so that a provider of one tenant cannot have a code for another's sent to it. */
export function redirectUri({ publicUrl }: Config, slug: string): string {
  return `${publicUrl}/connect-link/callback/${slug}`;
}

function metadataOf(config: Config, slug: string): ClientMetadata {
  return {
    client_name: "Countersign",
    redirect_uris: [redirectUri(config, slug)],
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
  };
}

function documentUrl({ publicUrl }: Config, slug: string): string {
  return `${publicUrl}/api/v1/connect-links/clients/${encodeURIComponent(slug)}`;
}

/** It is given for any slug, so it tells nobody which tenants there are. */
export function clientDocument(
  config: Config,
  slug: string,
): ClientMetadata & Record<"client_id" | "token_endpoint_auth_method", string> {
  return {
    client_id: documentUrl(config, slug),
    ...metadataOf(config, encodeURIComponent(slug)),
    token_endpoint_auth_method: "none",
  };
}

export function applicantFor(config: Config, slug: string, given: Applicant["given"]): Applicant {
  const isPublishable = config.publicUrl.startsWith("https:");
  return { given, metadata: metadataOf(config, slug), documentUrl: isPublishable ? documentUrl(config, slug) : null };
}
