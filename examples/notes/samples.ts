import type { User } from "./rights";
import type { Status } from "./schemas";

export interface Sample {
  readonly title: string;
  readonly author: User;
  readonly status: Status;
  readonly attendees: readonly string[];
  readonly tags: readonly string[];
  readonly paragraphs: readonly string[];
  readonly private?: boolean;
}

/** Notes written out in full, so that a diff of their text has something to show. They take the ids 1 to 12. */
export const SAMPLES: readonly Sample[] = [
  {
    title: "Checkout outage review",
    author: "writer",
    status: "draft",
    attendees: ["Platform team", "Payments team", "Support lead"],
    tags: ["incident", "payments"],
    paragraphs: [
      "Checkout failed for 38 minutes on Tuesday morning. A certificate on the payment proxy had expired, and the reminder for it went to a mailbox that nobody reads. About 410 orders were affected, and most of those customers tried again within the hour.",
      "We agreed to renew certificates automatically and to page the on-call engineer 14 days before any of them expires. Support will write to the customers who did not come back. The Platform team reports on both next week.",
    ],
  },
  {
    title: "Pricing page rewrite",
    author: "writer",
    status: "draft",
    attendees: ["Product manager", "Design team", "Sales team"],
    tags: ["pricing", "website"],
    paragraphs: [
      "Sales hears the same question on most first calls: what counts as a seat. The page explains it only in a footnote, and the comparison table has grown to 41 rows.",
      "We will define a seat directly under the price, cut the table to the twelve rows that differ between plans, and show yearly billing first. Prices stay as they are. Design brings two versions on Thursday.",
    ],
  },
  {
    title: "Support backlog triage",
    author: "writer",
    status: "draft",
    attendees: ["Support lead", "Product manager"],
    tags: ["support"],
    paragraphs: [
      "There are 212 open tickets, and 64 of them are older than a month. Nearly half of the old ones ask for a copy of an invoice, which customers cannot download by themselves.",
      "Invoice downloads move into the next sprint. Until then, Support keeps the first hour of each day for the oldest tickets and closes those with no reply after two reminders.",
    ],
  },
  {
    title: "Office move logistics",
    author: "writer",
    status: "draft",
    attendees: [],
    tags: ["office"],
    paragraphs: [
      "The new floor is ours from the first of next month, but the network will not be installed until a week later. We keep the old lease for that week and move on a Friday afternoon. Everyone packs one crate; the movers take the monitors and chairs.",
    ],
  },
  {
    title: "Mobile release go or no-go",
    author: "writer",
    status: "submitted",
    attendees: ["Mobile team", "QA lead", "Product manager"],
    tags: ["release", "mobile"],
    paragraphs: [
      "The candidate has been with 900 beta users for six days, and 99.7% of sessions ended without a crash. One known fault remains: a receipt scanned while offline is uploaded twice when the connection returns.",
      "The decision is go, with offline scanning switched off. We release to a tenth of users on Monday and to everyone on Thursday, unless crash-free sessions fall below 99.5%.",
    ],
  },
  {
    title: "Warehouse contract renewal",
    author: "editor",
    status: "submitted",
    attendees: ["Operations lead", "Finance team", "Legal counsel"],
    tags: ["vendors", "budget"],
    paragraphs: [
      "The warehouse offers three more years at 6% above the current rate, or one year at 11% above. Late dispatches doubled over the summer, and the present contract has no penalty for them.",
      "We will ask for two years at 6%, with a credit for any month in which fewer than 97% of orders leave on time. Operations collects a second quote before we reply.",
    ],
  },
  {
    title: "Data retention policy",
    author: "editor",
    status: "approved",
    attendees: ["Legal counsel", "Security team", "Data team"],
    tags: ["policy", "security"],
    paragraphs: [
      "Request logs are kept for ever today, though nobody has queried any older than 60 days this year. Closed accounts also remain in the analytics database after they have left the product.",
      "From next quarter, logs are deleted after 90 days and closed accounts after 30. Invoices are exempt. The Data team owns the deletion job, and Security checks a sample each month.",
    ],
  },
  {
    title: "Onboarding survey results",
    author: "writer",
    status: "rejected",
    attendees: ["Research lead", "Design team"],
    tags: ["research", "onboarding"],
    paragraphs: [
      "Of 148 new customers who answered, 61 gave up at the import step at least once. Most had a spreadsheet whose columns did not match ours, and the error did not say which column was wrong. We discussed a preview with column matching, and also a sample file.",
    ],
  },
  {
    title: "Salary band adjustments",
    author: "editor",
    status: "draft",
    private: true,
    attendees: ["People team", "Finance team"],
    tags: ["people", "budget"],
    paragraphs: [
      "The support and QA bands have fallen about 7% behind the market, and we lost two candidates over pay this quarter. Raising both fits the budget if the second analyst is hired in spring instead of winter. Managers hear of this only after the board has met.",
    ],
  },
  {
    title: "Database upgrade plan",
    author: "editor",
    status: "draft",
    attendees: ["Platform team", "Data team"],
    tags: ["infrastructure"],
    paragraphs: [
      "The rehearsal on a copy of production took 52 minutes, nearly all of it spent rebuilding two indexes on the orders table. With a replica upgraded in advance, writes would pause for less than two minutes.",
      "We chose the replica. The switch is set for Sunday at 05:00 UTC, and the old primary stays in step for three days in case we need to go back. Customers get a week's notice.",
    ],
  },
  {
    title: "Accessibility audit findings",
    author: "writer",
    status: "approved",
    attendees: ["Design team", "Web team", "QA lead"],
    tags: ["accessibility", "website"],
    paragraphs: [
      "The audit lists 23 findings, four of which stop a keyboard user from finishing an order. The worst is the date picker, which takes the focus and never gives it back.",
      "Those four are fixed before any new feature ships. The rest are spread over the next three sprints, and every release is now tried once without a mouse.",
    ],
  },
  {
    title: "Reseller negotiation brief",
    author: "writer",
    status: "draft",
    private: true,
    attendees: ["Sales team", "Legal counsel"],
    tags: ["sales", "pricing"],
    paragraphs: [
      "The reseller wants a 30% margin and sole rights in its region. We can go as far as 22%, and can grant sole rights for one year if it commits to 400 seats. Support for those customers stays with us in either case.",
    ],
  },
];
