const KB = 1024;
const MB = 1024 * KB;
const DAY = 24 * 60 * 60;

/** The operator changes one with `COUNTERSIGN_LIMIT_<NAME>`, such as `COUNTERSIGN_LIMIT_PLAN_STEPS`. */
export const DEFAULT_LIMITS = {
  request_bytes: 10 * MB,
  request_nesting: 64,
  request_values: 1_000_000,
  request_seconds: 60,
  tenant_upload_bytes: 64 * MB,
  dedupe_key_bytes: 4 * KB,
  document_bytes: 32 * MB,
  document_nesting: 128,
  document_values: 3_000_000,
  plan_steps: 1_000,
  plan_bytes: 32 * MB,
  plan_result_bytes: 16 * MB,
  open_plans: 10_000,
  page_default: 25,
  page_records: 500,
  scan_records: 50_000,
  scan_seconds: 20,
  mcp_result_bytes: 48 * KB,
  answer_bytes: 16 * MB,
  tenant_answer_bytes: 64 * MB,
  answer_default_ms: 10_000,
  answer_longest_ms: 120_000,
  requests_per_second: 5_000,
  proposals_per_second: 50,
  proposal_burst: 200,
  connection_reads: 64,
  connection_writes: 4,
  server_tools: 2_000,
  server_idle_seconds: 300,
  tenant_processes: 16,
  pin_seconds: 60,
  tenant_steps: 32,
  review_seconds: 7 * DAY,
  execution_seconds: DAY,
  run_seconds: 30 * DAY,
  repeats: 5,
  lease_seconds: 10,
  sweep_seconds: 60,
  pin_sweep_seconds: 3_600,
  read_audit_seconds: 30 * DAY,
  audit_seconds: Number.POSITIVE_INFINITY,
  ended_seconds: DAY,
  clearing_seconds: 60,
  password_attempts: 10,
  single_sign_on_idle_seconds: 30 * DAY,
  oauth_access_seconds: 3_600,
  oauth_idle_seconds: 30 * DAY,
  oauth_reuse_seconds: DAY,
  mail_quiet_seconds: 10,
  notice_retry_seconds: 5,
  slack_burst_messages: 5,
  slack_burst_seconds: 300,
};

export type Limits = Readonly<typeof DEFAULT_LIMITS>;

export function limitVariable(name: string): string {
  return `COUNTERSIGN_LIMIT_${name.toUpperCase()}`;
}
