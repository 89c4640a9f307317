# Gitea 1.25 behind Countersign. README.md says what to change for your own server.

apps:
  - contract: 1
    key: gitea
    name: Gitea
    description: Git repositories with their issues, comments, labels and milestones.
    http:
      # Gitea lowers a larger limit to 50 without saying so.
      pagination: { style: page, page_param: page, size_param: limit, max_size: 50 }
      total_header: X-Total-Count
      error_at: /message
      # Gitea's records are large and embed one another. Only the fields declared below get through.
      declared_only: true

    # No write declares `idempotency` or `if_match`: Gitea accepts both headers and honours neither.
    resources:
      - key: repository
        ignore_case: true
        model: { name: Repository }
        permissions: { read: gitea.repository.read }
        descriptor:
          title: Repository
          description: >-
            A project's code and its issue tracker. Its id is its full_name, such as acme/website. Issues, labels and
            milestones take the two halves as the parent's owner and repo.
          display_field: full_name
          url_field: html_url
          fields:
            full_name: { type: string, label: Full name }
            name: { type: string, label: Name }
            owner_login: { type: string, label: Owner, read_at: /owner/login, description: A user or an organisation. }
            description: { type: string, label: Description }
            private: { type: boolean, label: Private }
            archived: { type: boolean, label: Archived, description: Nothing in an archived repository can be changed. }
            has_issues: { type: boolean, label: Issue tracker enabled }
            default_branch: { type: string, label: Default branch }
            topics: { type: array, label: Topics, unordered: true }
            open_issues_count: { type: integer, label: Open issues, volatile: true }
            html_url: { type: string, label: Link }
            updated_at: { type: string, format: date-time, label: Updated, volatile: true }
            email: { hidden: true }
        list:
          query: { includeDesc: true }
          search: { param: q }
          filters:
            private: { param: is_private, schema: { type: boolean } }
            archived: { schema: { type: boolean } }
          sorts:
            name: { asc: { sort: alpha, order: asc }, desc: { sort: alpha, order: desc } }
            updated_at: { asc: { sort: updated, order: asc }, desc: { sort: updated, order: desc } }
        operations:
          list: { method: GET, path: /repos/search, http: { records_at: /data } }
          detail: { method: GET, path: "/repos/{owner:owner.login}/{repo:name}" }

      - key: issue
        parent: repository
        # The issue routes also serve pull requests, which would let `close` close one.
        parent_match: { html_url: "*/{owner}/{repo}/issues/*" }
        model: { name: Issue }
        permissions: { read: gitea.issue.read, create: gitea.issue.create, update: gitea.issue.update }
        descriptor:
          title: Issue
          description: >-
            A bug report, task or request in one repository. Its id is its number. Lists give open and closed issues,
            newest first, and no pull requests. Search covers titles, descriptions and comments, and may take a second
            to notice a change. Use the actions to close, reopen or label an issue.
          display_field: title
          url_field: html_url
          fields:
            # Gitea's own `id` is left out. It counts across repositories, so in a path it would name another issue.
            number: { type: integer, label: Number }
            title: { type: string, label: Title }
            body: { type: string, label: Description, description: Markdown. }
            state: { type: string, label: State, enum: [open, closed] }
            author: { type: string, label: Author, read_at: /user/login }
            assignees:
              type: array
              label: Assignees
              description: Written as logins, and read as user records.
              read_at: /assignees/*/login
              unordered: true
            labels:
              type: array
              label: Labels
              description: Written as ids, and read as label records. Filter by label_names.
              references: label
              read_at: /labels/*/id
              unordered: true
            label_names: { type: array, label: Label names, read_at: /labels/*/name, unordered: true }
            milestone:
              type: integer
              nullable: true
              label: Milestone
              description: Written as an id, and read as a milestone record.
              references: milestone
              read_at: /milestone/id
            milestone_title: { type: string, nullable: true, label: Milestone title, read_at: /milestone/title }
            due_date: { type: string, format: date-time, nullable: true, label: Due }
            is_locked: { type: boolean, label: Locked }
            comments: { type: integer, label: Comments, description: How many there are., volatile: true }
            html_url: { type: string, label: Link }
            created_at: { type: string, format: date-time, label: Created }
            updated_at: { type: string, format: date-time, label: Updated, volatile: true }
            closed_at: { type: string, format: date-time, nullable: true, label: Closed, follows: [state] }
            # These hold at any depth, so also within each assignee.
            email: { hidden: true }
            login_name: { hidden: true } # the name in an outside directory, which is often an address
            avatar_url: { hidden: true } # can be a hash of the address
          mutation:
            create_input_schema:
              type: object
              required: [title]
              additionalProperties: false
              properties:
                # Gitea cuts a longer title and still reports success.
                title: &title { type: string, minLength: 1, maxLength: 255 }
                body: &markdown { type: string, description: Markdown. }
                assignees: &assignees
                  type: array
                  items: { type: string, minLength: 1 }
                  uniqueItems: true
                  description: The logins of all who should be assigned. Each needs write access to the repository.
                milestone: &milestone { type: integer, minimum: 1, description: The id of a milestone. }
                due_date: &due
                  type: string
                  format: date-time
                  description: Give 23:59:59 in the server's time zone, because an update moves any other time there.
                labels: &labels
                  type: array
                  items: { type: integer, minimum: 1 }
                  uniqueItems: true
                  description: The ids, not the names, of all the labels that it should have. Gitea drops unknown ids.
            # Not `labels`, which a PATCH ignores. Not `state`, a bad value of which fails after the rest was written.
            update_input_schema:
              type: object
              additionalProperties: false
              properties:
                { title: *title, body: *markdown, assignees: *assignees, milestone: *milestone, due_date: *due }
          actions:
            - key: close
              description: Close the issue.
              permission: gitea.issue.close
              method: PATCH
              path: &issue "/repos/{owner}/{repo}/issues/{issue:number}"
              body: { state: closed }
              sets: { state: closed }
              effect: reconcilable
            - key: reopen
              description: Reopen a closed issue.
              permission: gitea.issue.close
              method: PATCH
              path: *issue
              body: { state: open }
              sets: { state: open }
              effect: reconcilable
            - key: set_labels
              description: Replace the issue's labels. To add or remove one, send the ids of all that should remain.
              permission: gitea.issue.label
              method: PUT
              path: "/repos/{owner}/{repo}/issues/{issue:number}/labels"
              input_schema:
                { type: object, required: [labels], additionalProperties: false, properties: { labels: *labels } }
              sets: { labels: "{input.labels}" }
              effect: reconcilable
            - key: clear_milestone
              description: Take the issue out of its milestone.
              permission: gitea.issue.update
              method: PATCH
              path: *issue
              body: { milestone: 0 } # null would mean "leave it as it is"
              sets: { milestone: null }
              effect: reconcilable
        list:
          # Left to itself, Gitea leaves out closed issues and mixes in pull requests.
          query: { state: all, type: issues }
          search: { param: q }
          filters:
            state: &state { schema: { type: string, enum: [open, closed, all] } }
            label_names:
              param: labels
              join: ","
              description: Issues with all of these labels.
              verify: { field: label_names, all: true } # Gitea passes over a name that it does not know
              schema: { type: array, minItems: 1, items: { type: string, pattern: "^[^,]+$" } }
            milestone_titles:
              param: milestones
              join: ","
              description: Issues in any of these milestones.
              verify: { field: milestone_title }
              schema: { type: array, minItems: 1, items: { type: string, pattern: "^[^,]+$" } }
            author: { param: created_by, description: A login., schema: &login { type: string, minLength: 1 } }
            assigned_to: { param: assigned_by, description: A login., schema: *login }
            mentions: { param: mentioned_by, description: A login., schema: *login }
            updated_since: &since { param: since, schema: { type: string, format: date-time } }
            updated_before: &before { param: before, schema: { type: string, format: date-time } }
        operations:
          list: { method: GET, path: "/repos/{owner}/{repo}/issues" }
          create: { method: POST, path: "/repos/{owner}/{repo}/issues" }
          detail: { method: GET, path: *issue }
          update: { method: PATCH, path: *issue }

      - key: comment
        parent: issue
        # Gitea finds a comment by its id alone, whichever issue a request names.
        parent_match: { issue_url: "*/{owner}/{repo}/issues/{issue}" }
        model: { name: Comment }
        permissions:
          {
            read: gitea.comment.read,
            create: gitea.comment.create,
            update: gitea.comment.update,
            delete: gitea.comment.delete,
          }
        http:
          pagination: { style: none } # this list ignores `page` and `limit`
        descriptor:
          title: Comment
          description: One message in an issue's discussion, oldest first. The parent's issue is the issue's number.
          display_field: body
          url_field: html_url
          fields:
            id: { type: integer, label: ID }
            body: { type: string, label: Text, description: Markdown. }
            author: { type: string, label: Author, read_at: /user/login }
            issue_url: { type: string, label: Issue }
            html_url: { type: string, label: Link }
            created_at: { type: string, format: date-time, label: Created }
            updated_at: { type: string, format: date-time, label: Updated, volatile: true }
            email: { hidden: true }
          mutation:
            create_input_schema: &comment_input
              type: object
              required: [body]
              additionalProperties: false
              properties:
                body:
                  { type: string, minLength: 1, description: Markdown. A mention such as @login notifies that user. }
            update_input_schema: *comment_input
        list:
          filters: { updated_since: *since, updated_before: *before }
        operations:
          list: { method: GET, path: "/repos/{owner}/{repo}/issues/{issue}/comments" }
          create: { method: POST, path: "/repos/{owner}/{repo}/issues/{issue}/comments" }
          detail: { method: GET, path: &comment "/repos/{owner}/{repo}/issues/comments/{comment:id}" }
          update: { method: PATCH, path: *comment }
          delete: { method: DELETE, path: *comment }

      - key: label
        parent: repository
        model: { name: Label }
        permissions:
          { read: gitea.label.read, create: gitea.label.create, update: gitea.label.update, delete: gitea.label.delete }
        descriptor:
          title: Label
          description: >-
            A coloured tag that the issues of one repository can carry. Issues are labelled by a label's id and filtered
            by its name. Deleting a label takes it off every issue.
          display_field: name
          fields:
            id: { type: integer, label: ID }
            name: { type: string, label: Name }
            color: { type: string, label: Colour }
            description: { type: string, label: Description }
            exclusive:
              type: boolean
              label: Exclusive
              description: For a name such as priority/high, an issue can have only one label that starts with priority/.
            is_archived: { type: boolean, label: Archived }
          mutation:
            create_input_schema:
              type: object
              required: [name, color]
              additionalProperties: false
              properties: &label_properties
                name: { type: string, minLength: 1, maxLength: 50 }
                # The spelling in which Gitea gives a colour back, so that the read back agrees with what was approved.
                color:
                  { type: string, pattern: "^[0-9a-f]{6}$", description: "Lower-case hex without #, such as ee0701." }
                description: { type: string, maxLength: 200 }
                exclusive: { type: boolean }
                is_archived: { type: boolean }
            update_input_schema: { type: object, additionalProperties: false, properties: *label_properties }
        operations:
          list: { method: GET, path: "/repos/{owner}/{repo}/labels" }
          create: { method: POST, path: "/repos/{owner}/{repo}/labels" }
          detail: { method: GET, path: &label "/repos/{owner}/{repo}/labels/{label:id}" }
          update: { method: PATCH, path: *label, replaces: true } # a PATCH without is_archived unarchives the label
          delete: { method: DELETE, path: *label }

      - key: milestone
        parent: repository
        model: { name: Milestone }
        permissions:
          read: gitea.milestone.read
          create: gitea.milestone.create
          update: gitea.milestone.update
          delete: gitea.milestone.delete
        descriptor:
          title: Milestone
          description: >-
            A release or deadline that groups issues of one repository. To put an issue in one, update the issue's
            milestone. Closing or deleting a milestone leaves its issues open.
          display_field: title
          fields:
            id: { type: integer, label: ID }
            title: { type: string, label: Title }
            description: { type: string, label: Description }
            state: { type: string, label: State, enum: [open, closed] }
            due_on: { type: string, format: date-time, nullable: true, label: Due }
            open_issues: { type: integer, label: Open issues, volatile: true }
            closed_issues: { type: integer, label: Closed issues, volatile: true }
            created_at: { type: string, format: date-time, label: Created }
            updated_at: { type: string, format: date-time, label: Updated, volatile: true }
            closed_at: { type: string, format: date-time, nullable: true, label: Closed, follows: [state] }
          mutation:
            create_input_schema:
              type: object
              required: [title]
              additionalProperties: false
              properties: &milestone_properties
                title: *title
                description: *markdown
                state: { type: string, enum: [open, closed] }
                due_on:
                  type: [string, "null"]
                  format: date-time
                  description: Null for none. Give 23:59:59 in the server's time zone, where an update moves any other time.
            update_input_schema: { type: object, additionalProperties: false, properties: *milestone_properties }
        list:
          query: { state: all }
          search: { param: name }
          filters: { state: *state }
        operations:
          list: { method: GET, path: "/repos/{owner}/{repo}/milestones" }
          create: { method: POST, path: "/repos/{owner}/{repo}/milestones" }
          detail: { method: GET, path: &milestone_path "/repos/{owner}/{repo}/milestones/{milestone:id}" }
          update: { method: PATCH, path: *milestone_path, replaces: true } # a PATCH without due_on clears the date
          delete: { method: DELETE, path: *milestone_path }

    not_offered:
      - name: Attach a file
        description: Upload or download an attachment, image or document.
        reason: Countersign sends no files. A person must attach it in Gitea.

    guides:
      - key: triage
        title: Triage a repository's issues
        summary: Label the open issues, and close those that repeat another.
        steps:
          - { text: Learn the ids and meanings of the repository's labels., work_action: label.list }
          - { text: List the open issues and pick those with no label., work_action: issue.list }
          - { text: Give each the labels that fit., work_action: issue.set_labels }
          - { text: "Where an issue repeats another, say which one.", work_action: comment.create }
          - { text: Close the repeat. Put all of these writes in one batch., work_action: issue.close }

connections:
  - name: gitea
    app: gitea
    base_url: http://127.0.0.1:3001/api/v1
    secret: { type: bearer, token_env: GITEA_TOKEN }
    headers:
      # Gitea treats an empty Sudo as the administrator. The gateway refuses the call of a member who has no login.
      Sudo: "{principal.attributes.login}"
    reserved_params: [sudo] # in a query, it would override the header

roles:
  - name: gitea-user
    permissions: [agent.data.read, agent.data.write, "gitea.*"]

members:
  - { email: writer@example.com, roles: [gitea-user], attributes: { login: writer } }
  - { email: reviewer@example.com, roles: [gitea-user, approver], attributes: { login: reviewer } }

policies:
  - name: gitea-access
    statements:
      - { effect: allow, connections: [gitea], operations: ["*"] }
      # Either would change every issue that uses the record, and the diff would show none of them.
      - { effect: deny, connections: [gitea], operations: [label.delete, milestone.delete] }

agents:
  - name: assistant
    policies: [gitea-access]
    bindings:
      gitea: { crn: gitea }
