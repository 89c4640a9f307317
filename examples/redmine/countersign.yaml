# Redmine 5 behind Countersign. README.md says what to change for your own server.

apps:
  - contract: 1
    key: redmine
    name: Redmine
    description: Projects with their issues, the links between issues, and logged time.
    # Redmine ignores this header in silence unless the key is an administrator's.
    who_am_i: { header: X-Redmine-Switch-User, path: /users/current.json, at: /user/login }
    http:
      pagination: { style: offset, size_param: limit, max_size: 100 }
      total_at: /total_count
      error_at: /errors
      # Only the fields declared below get through. A user's own record, for one, contains their API key.
      declared_only: true

    resources:
      - key: project
        model: { name: Project }
        permissions:
          read: redmine.project.read
          create: redmine.project.create
          update: redmine.project.update
          delete: redmine.project.delete
        http: { records_at: /projects, record_at: /project, body_at: /project }
        descriptor:
          title: Project
          description: Holds issues and logged time. Deleting one deletes all of them, and its subprojects.
          display_field: name
          url_field: "/projects/{identifier}"
          fields:
            id: { type: integer, label: Number }
            name: { type: string, label: Name }
            identifier: { type: string, label: Identifier, description: Part of its address. It cannot be changed. }
            description: &description { type: string, nullable: true, label: Description, compare: [line_ends, empty] }
            is_public: { type: boolean, label: Public }
            parent_id:
              type: integer
              nullable: true
              label: Subproject of
              references: project
              read_at: /parent/id
              name_at: /parent/name
              absent_when_unset: true
            updated_on: &updated_on { type: string, format: date-time, label: Updated, volatile: true }
          mutation:
            create_input_schema:
              type: object
              additionalProperties: false
              required: [name, identifier]
              properties:
                name: &line { type: string, minLength: 1, maxLength: 255 }
                identifier: { type: string, pattern: "^[a-z][a-z0-9_-]*$", maxLength: 100 }
                description: &optional_text { type: [string, "null"] }
                is_public: { type: boolean }
                parent_id: &id { type: integer, minimum: 1 }
            update_input_schema:
              type: object
              additionalProperties: false
              properties: { name: *line, description: *optional_text, is_public: { type: boolean } }
        operations:
          list: { method: GET, path: /projects.json }
          create: { method: POST, path: /projects.json }
          detail: { method: GET, path: &project_path "/projects/{project:id}.json" }
          update: { method: PUT, path: *project_path, replaces: false } # Redmine's PUT changes only what it is given
          delete: { method: DELETE, path: *project_path }

      - key: member
        parent: project
        model: { name: Member }
        permissions: { read: redmine.member.read }
        http: { records_at: /memberships }
        descriptor:
          title: Project member
          description: A person or a group that works in a project. Look here for the id of an assignee.
          fields:
            user_id: { type: integer, label: User, references: user, read_at: /user/id }
            user_name: { type: string, label: Name, read_at: /user/name }
            group: { type: object, label: Group }
            role_names: { type: array, label: Roles, read_at: /roles/*/name }
        operations:
          list: { method: GET, path: "/projects/{project}/memberships.json" }

      - key: issue
        model: { name: Issue }
        permissions:
          read: redmine.issue.read
          create: redmine.issue.create
          update: redmine.issue.update
          delete: redmine.issue.delete
        http: { records_at: /issues, record_at: /issue, body_at: /issue }
        descriptor:
          title: Issue
          description: >-
            A bug, feature or task. Lists give open issues unless the filter status_id says otherwise. Only a detail has
            the history. To comment on an issue, update its notes.
          display_field: subject
          url_field: "/issues/{id}"
          fields:
            id: { type: integer, label: Number }
            subject: { type: string, label: Subject }
            description: *description
            project_id:
              &project_id {
                type: integer,
                label: Project,
                references: project,
                read_at: /project/id,
                name_at: /project/name,
              }
            tracker_id:
              { type: integer, label: Tracker, references: tracker, read_at: /tracker/id, name_at: /tracker/name }
            status_id: { type: integer, label: Status, references: status, read_at: /status/id, name_at: /status/name }
            priority_id:
              { type: integer, label: Priority, references: priority, read_at: /priority/id, name_at: /priority/name }
            author_id: { type: integer, label: Author, references: user, read_at: /author/id, name_at: /author/name }
            assigned_to_id:
              type: integer
              nullable: true
              label: Assignee
              references: user
              read_at: /assigned_to/id
              name_at: /assigned_to/name
              absent_when_unset: true
              clear_with: ""
            assigned_to_name: { type: string, read_at: /assigned_to/name, volatile: true }
            parent_issue_id:
              type: integer
              nullable: true
              label: Parent task
              references: issue
              read_at: /parent/id
              absent_when_unset: true
              clear_with: ""
            start_date: { type: string, format: date, nullable: true, label: Start, clear_with: "" }
            due_date: { type: string, format: date, nullable: true, label: Due, clear_with: "" }
            done_ratio: { type: integer, label: "% done", follows: [status_id] }
            estimated_hours: { type: number, nullable: true, label: Estimated hours, clear_with: "" }
            custom_fields:
              type: array
              label: Custom fields
              description: Any issue of the same tracker shows their ids. Write only those that change.
              merge_by: id
              compare: empty
              absent_when_unset: true
              follows: [tracker_id]
            notes: { type: string, label: Note, description: Added to the history., write_only: true, appends: true }
            journals: { type: array, label: History, volatile: true }
            # It grows with the history, so an issue is not deleted over a note that the reviewer never saw.
            changed_by:
              type: array
              label: Changed by
              read_at: /journals/*/user/name
              follows:
                - subject
                - description
                - tracker_id
                - status_id
                - priority_id
                - assigned_to_id
                - parent_issue_id
                - start_date
                - due_date
                - done_ratio
                - estimated_hours
                - custom_fields
                - notes
            spent_hours: { type: number, label: Spent hours, volatile: true }
            created_on: { type: string, format: date-time, label: Created }
            updated_on: *updated_on
            closed_on: { type: string, format: date-time, nullable: true, label: Closed, follows: [status_id] }
          mutation:
            create_input_schema:
              type: object
              additionalProperties: false
              required: [project_id, subject]
              properties:
                project_id: *id
                subject: *line
                description: *optional_text
                tracker_id: *id
                status_id: *id
                priority_id: *id
                assigned_to_id: &optional_id { type: [integer, "null"], minimum: 1 }
                parent_issue_id: *optional_id
                start_date: &optional_date { type: [string, "null"], format: date }
                due_date: *optional_date
                estimated_hours: &optional_hours { type: [number, "null"], minimum: 0 }
                custom_fields: &custom_values
                  type: array
                  items:
                    type: object
                    additionalProperties: false
                    required: [id, value]
                    properties: { id: *id, value: { type: [string, array, "null"], items: { type: string } } }
            update_input_schema:
              type: object
              additionalProperties: false
              properties:
                subject: *line
                description: *optional_text
                tracker_id: *id
                status_id: *id
                priority_id: *id
                assigned_to_id: *optional_id
                parent_issue_id: *optional_id
                start_date: *optional_date
                due_date: *optional_date
                done_ratio: { type: integer, minimum: 0, maximum: 100 }
                estimated_hours: *optional_hours
                custom_fields: *custom_values
                notes: { type: string, minLength: 1 }
        list:
          filters:
            project_id: { schema: *id }
            tracker_id: { schema: *id }
            status_id: { description: "open, closed, * for all, or the id of a status." }
            assigned_to_id: { description: "The id of a user, me, or !* for nobody." }
            subject: { description: "~ and some words, to find the subjects that contain them." }
            updated_on: { description: "A comparison with a date, such as >=2026-01-31." }
          sorts:
            id: { asc: { sort: id }, desc: { sort: "id:desc" } }
            updated_on: { asc: { sort: updated_on }, desc: { sort: "updated_on:desc" } }
        operations:
          list: { method: GET, path: /issues.json }
          create: { method: POST, path: /issues.json }
          detail: { method: GET, path: &issue_path "/issues/{issue:id}.json", query: { include: journals } }
          update: { method: PUT, path: *issue_path, replaces: false }
          delete: { method: DELETE, path: *issue_path }

      - key: link
        parent: issue
        parent_match: [{ issue_id: "{issue}" }, { issue_to_id: "{issue}" }] # it belongs to the issues at both ends
        model: { name: IssueRelation }
        permissions: { read: redmine.link.read, create: redmine.link.create, delete: redmine.link.delete }
        http: { records_at: /relations, record_at: /relation, body_at: /relation, pagination: &whole { style: none } }
        descriptor:
          title: Link
          description: >-
            Ties its parent issue to another, as in "blocks". For "relates", make the issue with the lower id the parent.
          display_field: relation_type
          url_field: "/issues/{issue_id}"
          fields:
            id: { type: integer, label: Number }
            issue_id: { type: integer, label: From, references: issue }
            issue_to_id: { type: integer, label: To, references: issue }
            relation_type: { type: string, label: Kind }
          mutation:
            create_input_schema:
              type: object
              additionalProperties: false
              required: [relation_type, issue_to_id]
              properties:
                relation_type: { type: string, enum: [relates, duplicates, blocks, precedes] }
                issue_to_id: *id
        operations:
          list: { method: GET, path: "/issues/{issue}/relations.json" }
          create: { method: POST, path: "/issues/{issue}/relations.json" }
          detail: { method: GET, path: &link_path "/relations/{link:id}.json" }
          delete: { method: DELETE, path: *link_path }

      - key: time_entry
        model: { name: TimeEntry }
        permissions:
          read: redmine.time_entry.read
          create: redmine.time_entry.create
          update: redmine.time_entry.update
          delete: redmine.time_entry.delete
        http: { records_at: /time_entries, record_at: /time_entry, body_at: /time_entry }
        descriptor:
          title: Time entry
          description: Hours that someone spent on an issue.
          display_field: "{hours} h on {spent_on}"
          url_field: "/time_entries/{id}/edit"
          fields:
            id: { type: integer, label: Number }
            project_id: *project_id
            issue_id:
              {
                type: integer,
                nullable: true,
                label: Issue,
                references: issue,
                read_at: /issue/id,
                absent_when_unset: true,
              }
            user_id: { type: integer, label: User, references: user, read_at: /user/id, name_at: /user/name }
            activity_id:
              { type: integer, label: Activity, references: activity, read_at: /activity/id, name_at: /activity/name }
            hours: { type: number, label: Hours }
            spent_on: { type: string, format: date, label: Date }
            comments: { type: string, nullable: true, label: Comment, compare: empty }
          mutation:
            create_input_schema:
              type: object
              additionalProperties: false
              required: [issue_id, activity_id, hours, spent_on]
              properties:
                issue_id: *id
                activity_id: *id
                hours: &hours { type: number, exclusiveMinimum: 0 }
                spent_on: &date { type: string, format: date }
                comments: *optional_text
            update_input_schema:
              type: object
              additionalProperties: false
              properties: { activity_id: *id, hours: *hours, spent_on: *date, comments: *optional_text }
        list:
          filters:
            project_id: { schema: *id }
            issue_id: { schema: *id }
            user_id: { description: "The id of a user, or me." }
            from: { schema: *date }
            to: { schema: *date }
        operations:
          list: { method: GET, path: /time_entries.json }
          create: { method: POST, path: /time_entries.json }
          detail: { method: GET, path: &time_entry_path "/time_entries/{time_entry:id}.json" }
          update: { method: PUT, path: *time_entry_path, replaces: false }
          delete: { method: DELETE, path: *time_entry_path }

      - key: user
        model: { name: User }
        permissions: { read: redmine.user.read }
        http: { records_at: /users, record_at: /user }
        descriptor:
          title: User
          description: Redmine lists users only to its administrators. Others find people among a project's members.
          display_field: "{firstname} {lastname}"
          url_field: "/users/{id}"
          fields:
            id: { type: integer, label: Number }
            firstname: { type: string, label: First name }
            lastname: { type: string, label: Last name }
            api_key: { hidden: true }
        list:
          search: { param: name }
        operations:
          list: { method: GET, path: /users.json }
          detail: { method: GET, path: "/users/{user:id}.json" }

      # Each of the rest has a list, and no route to one record.
      - key: status
        model: { name: IssueStatus }
        permissions: { read: redmine.status.read }
        http: { records_at: /issue_statuses, pagination: *whole }
        descriptor:
          title: Issue status
          display_field: name
          fields: { id: { type: integer }, name: { type: string }, is_closed: { type: boolean } }
        operations:
          list: { method: GET, path: /issue_statuses.json }

      - key: tracker
        model: { name: Tracker }
        permissions: { read: redmine.tracker.read }
        http: { records_at: /trackers, pagination: *whole }
        descriptor:
          title: Tracker
          description: A kind of issue, such as Bug.
          display_field: name
          fields: &id_and_name { id: { type: integer }, name: { type: string } }
        operations:
          list: { method: GET, path: /trackers.json }

      - key: priority
        model: { name: IssuePriority }
        permissions: { read: redmine.priority.read }
        http: { records_at: /issue_priorities, pagination: *whole }
        descriptor: { title: Issue priority, display_field: name, fields: *id_and_name }
        operations:
          list: { method: GET, path: /enumerations/issue_priorities.json }

      - key: activity
        model: { name: TimeEntryActivity }
        permissions: { read: redmine.activity.read }
        http: { records_at: /time_entry_activities, pagination: *whole }
        descriptor: { title: Activity, description: What time is spent on., display_field: name, fields: *id_and_name }
        operations:
          list: { method: GET, path: /enumerations/time_entry_activities.json }

    not_offered:
      - name: Attach a file
        description: Upload or download an attachment, image or document.
        reason: Countersign sends no files. A person must attach it in Redmine.

    guides:
      - key: hand_over
        title: Hand someone's issues over
        summary: Give one person's open issues to another, and say why on each.
        steps:
          - { text: Find the ids of both people., work_action: member.list }
          - { text: List the open issues that are assigned to the first., work_action: issue.list }
          - { text: "Set assigned_to_id and notes on each, all in one batch.", work_action: issue.update }

connections:
  - name: redmine
    app: redmine
    base_url: http://127.0.0.1:3002
    secret: { type: header, name: X-Redmine-API-Key, token_env: REDMINE_API_KEY }
    headers:
      X-Redmine-Switch-User: "{principal.attributes.login}"
    limits: { writes: 1 } # on SQLite, Redmine fails writes that overlap. With another database, remove this
    reserved_params: [key] # in a query, it would replace the credential

roles:
  - name: redmine-user
    permissions: [agent.data.read, agent.data.write, "redmine.*"]

members:
  - { email: writer@example.com, roles: [redmine-user], attributes: { login: writer } }
  - { email: reviewer@example.com, roles: [redmine-user, approver], attributes: { login: reviewer } }

policies:
  - name: redmine-access
    statements:
      - { effect: allow, connections: [redmine], operations: ["*"] }

agents:
  - name: assistant
    policies: [redmine-access]
    bindings:
      redmine: { crn: redmine }
