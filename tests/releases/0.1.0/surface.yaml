# What programs may rely on since 0.1.0. ../surface.ts explains the notation.

files:
  configuration.json:
    $schema: string
    agents: &shape18
      (items):
        bindings:
          (others): { app: string, crn: string, key: string, scope: '"customer" | "principal" | "tenant"' }
        description: string
        disabled: boolean
        keep_contracts: boolean
        name!: string
        policies: { (items): string }
        removed: false | true
        tools:
          (items):
            description: string
            max_effect!: '"idempotent" | "non-idempotent" | "read-only" | "reconcilable"'
            name!: string
            needs!:
              (items):
                binding!: string
                kind!: '"service"'
                ops!: { (items): string }
            version!: string
        tools_only: boolean
        (forms): "{name removed=true} | {name}"
    apps:
      (items):
        context: { (items): string }
        contract: "1"
        description: string
        disabled: boolean
        guides: &shape7
          (items):
            key!: string
            steps!:
              (items): { text!: string, work_action: string }
            summary: string
            title!: string
        http: &shape1
          array_params: '"brackets" | "comma" | "repeat"'
          body_at: string
          content_type: string
          declared_only: boolean
          error_at: string
          format: '"form" | "json" | "jsonapi"'
          jsonapi_type: string
          pagination:
            {
              cursor_at: string,
              cursor_param: string,
              first_page: integer,
              has_more_at: string,
              id_field: string,
              max_size: integer,
              next_at: string,
              offset_param: string,
              page_param: string,
              size_param: string,
              style!: '"cursor" | "last_id" | "link" | "next_url" | "none" | "offset" | "page"',
            }
          record_at: string
          records_at: string
          total_at: string
          total_header: string
        imported: { (others): string }
        key!: string
        name: string
        namespace: string
        navigation: { permission: string }
        removed: false | true
        resources: &shape8
          (items):
            descriptor:
              actions:
                (items):
                  body: { (others): any }
                  description: string
                  effect: '"idempotent" | "non-idempotent" | "read-only" | "reconcilable"'
                  http: *shape1
                  idempotency: { header!: string, retention_seconds!: number }
                  if_match: boolean
                  input_in: '"body" | "query"'
                  input_schema: { (others): any }
                  key!: string
                  marker_field: string
                  method!: '"DELETE" | "GET" | "PATCH" | "POST" | "PUT"'
                  path!: string
                  permission!: string
                  probe: &shape3
                    conclusive: boolean
                    method: '"GET"'
                    path!: string
                    query: &shape2
                      (others):
                        { (is): boolean | integer | number | string, (items): boolean | integer | number | string }
                    records_at: string
                    settle_seconds: number
                  query: *shape2
                  sets: { (others): any }
              description: string
              description_key: string
              display_field: string
              fields: &shape20
                (others):
                  description: string
                  description_key: string
                  enum: { (items): any }
                  format: string
                  hidden: boolean
                  label: string
                  label_key: string
                  nullable: boolean
                  read_at: string
                  references: string
                  relationship: string
                  type: string
                  unordered: boolean
                  volatile: boolean
                  write_only: boolean
              mutation: &shape21
                create_input_schema: { (others): any }
                update_input_schema: { (others): any }
              title: string
              title_key: string
              url_field: string
            http: *shape1
            ignore_case: boolean
            key!: string
            list:
              filters: &shape22
                (others):
                  description: string
                  join: string
                  param: string
                  schema: { (others): any }
                  verify: { all: boolean, field!: string }
              query: *shape2
              search: { param!: string }
              sorts:
                (others):
                  asc: *shape2
                  desc: *shape2
            model: &shape23
              columns: &shape6
                (items): { description: string, label: string, name!: string, nullable: boolean, type: string }
              name!: string
            operations:
              create: &shape4
                body: { (others): any }
                description: string
                effect: '"idempotent" | "non-idempotent" | "read-only" | "reconcilable"'
                http: *shape1
                idempotency: { header!: string, retention_seconds!: number }
                if_match: boolean
                marker_field: string
                method: '"DELETE" | "GET" | "PATCH" | "POST" | "PUT"'
                path: string
                probe: *shape3
                query: *shape2
              delete: *shape4
              detail: &shape5
                description: string
                effect: '"idempotent" | "non-idempotent" | "read-only" | "reconcilable"'
                http: *shape1
                method: '"DELETE" | "GET" | "PATCH" | "POST" | "PUT"'
                path: string
                query: *shape2
              list: *shape5
              update:
                body: { (others): any }
                description: string
                effect: '"idempotent" | "non-idempotent" | "read-only" | "reconcilable"'
                http: *shape1
                idempotency: { header!: string, retention_seconds!: number }
                if_match: boolean
                marker_field: string
                method: '"DELETE" | "GET" | "PATCH" | "POST" | "PUT"'
                path: string
                probe: *shape3
                query: *shape2
                replaces: boolean
            parent: string
            parent_match: { (others): string }
            permissions: { create: string, delete: string, read!: string, update: string }
            transfer: &shape27
              columns!: *shape6
        routes: &shape9
          (items): { controller!: string, method!: '"DELETE" | "GET" | "PATCH" | "POST" | "PUT"', path!: string }
        tools: &shape10
          (items):
            body: { (others): any }
            description: string
            effect: '"idempotent" | "non-idempotent" | "read-only" | "reconcilable"'
            http: *shape1
            idempotency: { header!: string, retention_seconds!: number }
            if_match: boolean
            input_in: '"body" | "query"'
            input_schema: { (others): any }
            key!: string
            marker_field: string
            method!: '"DELETE" | "GET" | "PATCH" | "POST" | "PUT"'
            path!: string
            permission!: string
            probe: *shape3
            query: *shape2
        translations:
          (others): { (others): string }
        (forms): "{contract=1 key name} | {key removed=true}"
    assignments: &shape28
      (items):
        {
          crn: string,
          key!: string,
          owner: null | string,
          removed: false | true,
          revoked: boolean,
          scope!: '"customer" | "principal" | "tenant"',
          (forms): "{key removed=true scope} | {key scope}",
        }
    connections:
      (items):
        app: string
        base_url: string
        context:
          (others): { (is): integer | string, (others): integer | string }
        customer: null | string
        disabled: boolean
        headers: { (others): string }
        name!: string
        removed: false | true
        reserved_params: { (items): string }
        secret:
          {
            (is): "null",
            authorization_url: string,
            authorization_url_env: string,
            client_auth: '"basic" | "body"',
            client_auth_env: string,
            client_id: string,
            client_id_env: string,
            client_secret: string,
            client_secret_env: string,
            name: string,
            name_env: string,
            password: string,
            password_env: string,
            prefix: string,
            prefix_env: string,
            refresh_token: string,
            refresh_token_env: string,
            scope: string,
            scope_env: string,
            token: string,
            token_env: string,
            token_url: string,
            token_url_env: string,
            type!: '"basic" | "bearer" | "header" | "oauth2" | "query"',
            username: string,
            username_env: string,
            (forms): "{type=basic} | {type=bearer} | {type=header} | {type=oauth2} | {type=query}",
          }
        timeout_ms: integer
        (forms): "{app base_url name} | {name removed=true}"
    customers: &shape29
      (items):
        attributes: { (others): boolean | number | string }
        key!: string
        name: string
        removed: false | true
        (forms): "{key removed=true} | {key}"
    members: &shape30
      (items):
        attributes: { (others): boolean | number | string }
        customers: { (items): string }
        email!: string
        removed: false | true
        roles: { (items): string }
        (forms): "{email removed=true} | {email}"
    notifications: &shape31
      (items):
        email: '"approvers" | "principal"'
        events!:
          {
            (items): '"connection.needs_authorization" | "plan.approved" | "plan.awaiting" | "plan.ended" | "step.unknown"',
          }
        webhook: { format: '"slack" | "standard"', secret: string, url!: string }
    policies: &shape32
      (items):
        name!: string
        removed: false | true
        statements:
          (items):
            connections!: { (items): string }
            effect!: '"allow" | "deny"'
            operations!: { (items): string }
        (forms): "{name removed=true} | {name statements}"
    roles: &shape33
      (items):
        name!: string
        permissions: { (items): string }
        removed: false | true
        (forms): "{name permissions} | {name removed=true}"
    rules: &shape34
      (items):
        approvals: integer
        approvers:
          roles!: { (items): string }
        connections: { (items): string }
        exclude_principal: boolean
        expires_after_seconds: integer
        name!: string
        operations: { (items): string }
        outcome!: '"approve" | "reject" | "review"'
        when: string
    single_sign_on: &shape35
      (items):
        client_id!: string
        client_secret: null | string
        groups:
          (items):
            group!: string
            roles!: { (items): string }
        groups_claim: string
        issuer!: string
        label: string
        name!: string
        scopes: { (items): string }
        verified_claim: string
  contract.json:
    $schema: string
    context: { (items): string }
    contract!: "1"
    description: string
    disabled: boolean
    guides: *shape7
    http: *shape1
    imported: { (others): string }
    key!: string
    name!: string
    namespace: string
    navigation: { permission: string }
    resources: *shape8
    routes: *shape9
    tools: *shape10
    translations:
      (others): { (others): string }
routes:
  POST /api/v1/tools/data_catalog:
    header Countersign-Run: string
    body: { cursor: string, limit: integer, search: string }
    answer:
      next_cursor!: null | string
      resources!:
        (items):
          description!: string
          operations!: { (items): string }
          resource!: string
          title!: string
  POST /api/v1/tools/data_describe:
    header Countersign-Run: string
    body: { locale: string, resource!: string }
    answer: &shape46
      actions!:
        (items):
          allowed!: boolean
          description!: string
          effect!: string
          input_schema!: { (others): any }
          key!: string
          permission!: string
          takes_id!: boolean
      description!: string
      fields!:
        (items):
          description: string
          enum: { (items): any }
          field_source!: string
          format: string
          label: string
          name!: string
          nullable: boolean
          references: string
          type!: string
          volatile: boolean
          write_only: boolean
      filters!:
        (items):
          description: string
          name!: string
          schema!: { (others): any }
      id!:
        (is): "null"
        fields!: { (items): string }
        format!: string
      operations!:
        create!: &shape11
          allowed!: boolean
          description: string
          effect!: null | string
          input_schema: { (others): any }
          parent_params: { (items): string }
          reason: string
          supported!: boolean
        delete!: *shape11
        detail!: *shape11
        list!: *shape11
        update!: *shape11
      parent!:
        (is): "null"
        params!: { (items): string }
        resource!: null | string
      references!:
        (items): { field!: string, resource!: string }
      resource!: string
      search!: boolean
      sorts!: { (items): string }
      title!: string
  POST /api/v1/tools/data_query:
    header Countersign-Run: string
    body: &shape51
      cursor: string
      fields: { (items): string }
      filter: object
      limit: integer
      parent: { (others): string }
      resource!: string
      search: string
      sort: string
    answer:
      next_cursor!: null | string
      records!: { (items): object }
      total: number
  POST /api/v1/tools/data_detail:
    header Countersign-Run: string
    body: &shape52
      fields: { (items): string }
      id: string
      parent: { (others): string }
      resource!: string
    answer: { record!: object }
  POST /api/v1/tools/data_preview:
    header Countersign-Run: string
    body: &shape53
      action!: string
      id: string
      input: object
      parent: { (others): string }
      resource!: string
    answer: { result!: any }
  POST /api/v1/tools/data_verify:
    header Countersign-Run: string
    body: &shape54
      items!: &shape13
        (items):
          action: string
          after: { (items): integer }
          id: { (is): string, $step!: integer, path!: string }
          input: object
          operation: '"create" | "delete" | "update"'
          parent:
            (others): { (is): string, $step!: integer, path!: string }
          reason: string
          resource!: string
    answer:
      items!:
        (items):
          changes!:
            (items): { after: any, before: any, field!: string }
          code: string
          issues!:
            (items): { message!: string, path!: string }
          ok!: boolean
  POST /api/v1/tools/data_mutate:
    header Countersign-Run: string
    body: &shape55
      dedupe_key: string
      id: string
      input: object
      operation!: '"create" | "delete" | "update"'
      parent: { (others): string }
      reason: string
      resource!: string
    answer: &shape12
      plan!: &shape16
        agent!: string
        approval!: string
        counts!: { (others): number }
        created_at!: string
        customer!: null | string
        decisions!: &shape43
          (items): { at!: string, by!: string, comment!: null | string, rule!: null | string, verdict!: string }
        deduplicated: boolean
        ended_at!: null | string
        expires_at!: string
        hash!: string
        id!: string
        next!: string
        next_cursor: null | string
        on_error!: string
        principal!: string
        reason!: null | string
        review_url!: string
        status!: string
        steps!:
          (items):
            changes!:
              (items): { after: any, before: any, field!: string }
            comment!: null | string
            drift:
              (items): { after: any, before: any, field!: string }
            edited!: boolean
            error!: { (is): "null", code!: string, detail!: string }
            id!: null | string
            index!: number
            input!: null | object
            left_out: string
            mismatches!:
              (items): { actual!: any, expected!: any, field!: string }
            operation!: string
            parent!: object
            reason!: null | string
            resource!: string
            result!: any
            status!: string
            target_label!: null | string
            values_hidden: boolean
  POST /api/v1/tools/data_action:
    header Countersign-Run: string
    body: &shape56
      action!: string
      dedupe_key: string
      id: string
      input: object
      parent: { (others): string }
      reason: string
      resource!: string
    answer: *shape12
  POST /api/v1/tools/data_mutate_batch:
    header Countersign-Run: string
    body: &shape57
      dedupe_key: string
      items!: *shape13
      on_error: '"continue" | "stop"'
      reason: string
    answer: *shape12
  POST /api/v1/tools/plan_status:
    header Countersign-Run: string
    body: { cursor: string, plan_id!: string, wait_ms: integer }
    answer: *shape12
  POST /api/v1/tools/plan_list:
    header Countersign-Run: string
    body:
      &shape58 {
        approval: '"approved" | "awaiting" | "cancelled" | "expired" | "rejected"',
        cursor: string,
        status: '"completed" | "failed" | "partial" | "pending" | "running"',
      }
    answer:
      next_cursor!: null | string
      plans!:
        (items):
          agent!: string
          approval!: string
          counts!: { (others): number }
          created_at!: string
          customer!: null | string
          ended_at!: null | string
          expires_at!: string
          hash!: string
          id!: string
          next!: string
          on_error!: string
          principal!: string
          reason!: null | string
          review_url!: string
          status!: string
  POST /api/v1/tools/plan_cancel:
    header Countersign-Run: string
    body: { plan_id!: string }
    answer: *shape12
  POST /api/v1/tools/app_navigation_read:
    header Countersign-Run: string
    body: { guide: string, include_guides: boolean }
    answer:
      apps:
        (items):
          binding!: string
          description!: string
          guides:
            (items): &shape14
              key!: string
              name!: string
              steps!:
                (items):
                  call:
                    allowed!: boolean
                    arguments!: { (others): string }
                    tool!: string
                  text!: string
                  work_action: string
              summary!: string
              title!: string
          key!: string
          name!: string
          tools!:
            (items): { description!: string, effect!: string, input_schema!: object, key!: string }
      guide: *shape14
  POST /api/mcp: { body: any }
  POST /api/v1/runs:
    body: object
    answer: &shape15
      expires_at!: string
      id!: string
      resources!: { (others): string }
      status!: string
  GET /api/v1/runs/{id}:
    answer: *shape15
  POST /api/v1/runs/{id}/invoke:
    body:
      {
        arguments: object,
        dedupe_key: null | string,
        durable: boolean | null,
        operation!: string,
        reason: null | string,
        resource!: string,
        timeout_ms: integer | null,
        tool: null | string,
      }
    answer: &shape17
      handle: string
      plan: *shape16
      result: any
  GET /api/v1/runs/{id}/bindings/{binding}/operations/{operation}:
    answer: &shape50 { arguments!: object, description!: string, effect!: string, operation!: string, result!: object }
  GET /api/v1/handles/{id}:
    answer: *shape17
  GET /api/v1/tenants/{slug}/attention:
    query concern: '"mismatched" | "stale" | "unknown"'
    query limit: integer
    query cursor: string
    answer:
      next_cursor!: null | string
      steps!:
        (items):
          agent!: string
          app!: string
          changes!:
            (items): { after: any, before: any, field!: string }
          comment!: null | string
          concern!: string
          drift:
            (items): { after: any, before: any, field!: string }
          edited!: boolean
          ended_at!: null | string
          error!: { (is): "null", code!: string, detail!: string }
          id!: null | string
          index!: number
          input!: null | object
          kind!: string
          labels!: { (others): string }
          left_out: string
          may_act!: boolean
          mismatches!:
            (items): { actual!: any, expected!: any, field!: string }
          operation!: string
          parent!: object
          plan_id!: string
          principal!: string
          reason!: null | string
          record_url!: null | string
          resource!: string
          resource_title!: string
          result!: any
          status!: string
          target_label!: null | string
          values_hidden: boolean
  GET /api/v1/tenants/{slug}/plans/{id}/steps/{index}/attempts:
    answer:
      attempts!:
        (items):
          ended_at!: null | string
          error!: null | string
          number!: number
          outcome!: null | string
          request!: { (is): "null", body!: null | string, method!: string, path!: string }
          result!: any
          started_at!: string
          status!: null | number
  GET /api/v1/tenants/{slug}/plans/{id}/steps/{index}/record:
    answer: { record!: null | object, why_not!: null | string }
  POST /api/v1/tenants/{slug}/plans/{id}/steps/{index}/check:
    body: object
    answer: { detail!: string, resolved!: boolean }
  POST /api/v1/tenants/{slug}/plans/{id}/steps/{index}/dismiss: { body: object, answer: object }
  GET /api/v1/tenants/{slug}/audit/verify:
    query expect: string
    answer:
      broken!: { (is): "null", detail!: string, event_id!: null | string, sequence!: number }
      cleared!: number
      events!: number
      head!: string
  GET /api/v1/tenants/{slug}/audit:
    query type: string
    query actor: string
    query agent: string
    query principal: string
    query customer: string
    query run_id: string
    query plan_id: string
    query connection: string
    query operation: string
    query record_id: string
    query outcome: string
    query without_calls: string
    query since: string
    query until: string
    query limit: integer
    query cursor: string
    answer:
      events!:
        (items):
          actor!: { kind!: string, name!: string }
          agent!: null | string
          at!: string
          connection!: null | string
          customer!: null | string
          data!: object
          hash!: null | string
          id!: string
          operation!: null | string
          outcome!: null | string
          plan_id!: null | string
          principal!: null | string
          record_id!: null | string
          request_id!: null | string
          run_id!: null | string
          sequence!: null | number
          type!: string
      next_cursor!: null | string
  GET /api/v1/tenants/{slug}/audit/export:
    {
      query type: string,
      query actor: string,
      query agent: string,
      query principal: string,
      query customer: string,
      query run_id: string,
      query plan_id: string,
      query connection: string,
      query operation: string,
      query record_id: string,
      query outcome: string,
      query without_calls: string,
      query since: string,
      query until: string,
      query format: '"csv" | "jsonl"',
    }
  GET /api/v1/tenants/{slug}/overview/plans:
    query since: string
    query interval: '"day" | "hour"'
    answer:
      decided_by_members!:
        (items): { count!: number, within_seconds!: null | number }
      decided_by_rules!: number
      ended!:
        (items):
          at!: string
          counts!: { (others): number }
  GET /api/v1/tenants/{slug}/overview/apps:
    query since: string
    query interval: '"day" | "hour"'
    answer:
      apps!:
        (items):
          app!: string
          calls!:
            (items):
              at!: string
              counts!: { (others): number }
          steps!:
            (items):
              at!: string
              counts!: { (others): number }
  POST /api/v1/tenants/{slug}/apply:
    query dry_run: string
    body:
      agents: *shape18
      apps:
        (items):
          context: { (items): string }
          contract: "1"
          description: string
          disabled: boolean
          guides: *shape7
          http: *shape1
          imported: { (others): string }
          key!: string
          name: string
          namespace: string
          navigation: { permission: string }
          removed: false | true
          resources:
            (items):
              descriptor:
                actions:
                  (items):
                    body: { (others): any }
                    description: string
                    effect: '"idempotent" | "non-idempotent" | "read-only" | "reconcilable"'
                    http: *shape1
                    idempotency: { header!: string, retention_seconds!: number }
                    if_match: boolean
                    input_in: '"body" | "query"'
                    input_schema: { (others): any }
                    key!: string
                    marker_field: string
                    method!: '"DELETE" | "GET" | "PATCH" | "POST" | "PUT"'
                    path!: string
                    permission!: string
                    probe: &shape24
                      conclusive: boolean
                      method: '"GET"'
                      path!: string
                      query: &shape19
                        (others): { (is): any | boolean | number | string, (items): any | boolean | number | string }
                      records_at: string
                      settle_seconds: number
                    query: *shape19
                    sets: { (others): any }
                description: string
                description_key: string
                display_field: string
                fields: *shape20
                mutation: *shape21
                title: string
                title_key: string
                url_field: string
              http: *shape1
              ignore_case: boolean
              key!: string
              list:
                filters: *shape22
                query: *shape19
                search: { param!: string }
                sorts:
                  (others):
                    asc: *shape19
                    desc: *shape19
              model: *shape23
              operations:
                create: &shape25
                  body: { (others): any }
                  description: string
                  effect: '"idempotent" | "non-idempotent" | "read-only" | "reconcilable"'
                  http: *shape1
                  idempotency: { header!: string, retention_seconds!: number }
                  if_match: boolean
                  marker_field: string
                  method: '"DELETE" | "GET" | "PATCH" | "POST" | "PUT"'
                  path: string
                  probe: *shape24
                  query: *shape19
                delete: *shape25
                detail: &shape26
                  description: string
                  effect: '"idempotent" | "non-idempotent" | "read-only" | "reconcilable"'
                  http: *shape1
                  method: '"DELETE" | "GET" | "PATCH" | "POST" | "PUT"'
                  path: string
                  query: *shape19
                list: *shape26
                update:
                  body: { (others): any }
                  description: string
                  effect: '"idempotent" | "non-idempotent" | "read-only" | "reconcilable"'
                  http: *shape1
                  idempotency: { header!: string, retention_seconds!: number }
                  if_match: boolean
                  marker_field: string
                  method: '"DELETE" | "GET" | "PATCH" | "POST" | "PUT"'
                  path: string
                  probe: *shape24
                  query: *shape19
                  replaces: boolean
              parent: string
              parent_match: { (others): string }
              permissions: { create: string, delete: string, read!: string, update: string }
              transfer: *shape27
          routes: *shape9
          tools:
            (items):
              body: { (others): any }
              description: string
              effect: '"idempotent" | "non-idempotent" | "read-only" | "reconcilable"'
              http: *shape1
              idempotency: { header!: string, retention_seconds!: number }
              if_match: boolean
              input_in: '"body" | "query"'
              input_schema: { (others): any }
              key!: string
              marker_field: string
              method!: '"DELETE" | "GET" | "PATCH" | "POST" | "PUT"'
              path!: string
              permission!: string
              probe: *shape24
              query: *shape19
          translations:
            (others): { (others): string }
          (forms): "{contract=1 key name} | {key removed=true}"
      assignments: *shape28
      connections:
        (items):
          app: string
          base_url: string
          context: &shape36
            (others): { (is): any | integer | string, (others): any | integer | string }
          customer: null | string
          disabled: boolean
          headers: { (others): string }
          name!: string
          removed: false | true
          reserved_params: { (items): string }
          secret:
            &shape37 {
              (is): "null",
              authorization_url: string,
              client_auth: '"basic" | "body"',
              client_id: string,
              client_secret: string,
              name: string,
              password: string,
              prefix: string,
              refresh_token: string,
              scope: string,
              token: string,
              token_url: string,
              type!: '"basic" | "bearer" | "header" | "oauth2" | "query"',
              username: string,
              (forms): "{client_id token_url type=oauth2} | {name token type=header} | {name token type=query} | {password type=basic
                username} | {token type=bearer}",
            }
          timeout_ms: integer
          (forms): "{app base_url name} | {name removed=true}"
      customers: *shape29
      members: *shape30
      notifications: *shape31
      policies: *shape32
      roles: *shape33
      rules: *shape34
      single_sign_on: *shape35
    answer: &shape42
      changes!:
        (items): { action!: string, detail: object, kind!: string, name!: string }
  GET /api/v1/tenants/{slug}/configuration: { query format: '"json" | "yaml"' }
  GET /api/v1/tenants/{slug}/assignments:
    query scope!: '"customer" | "principal" | "tenant"'
    query unassigned: string
    query search: string
    query limit: integer
    query cursor: string
    answer:
      next_cursor!: null | string
      owners!:
        (items):
          assignments!:
            (items): { app!: string, connection!: string, key!: string, state!: string }
          name!: null | string
          owner!: string
  GET /api/v1/tenants/{slug}/assignments/keys:
    answer:
      keys!:
        (items):
          agents!: { (items): string }
          app!: null | string
          key!: string
          owners!: integer
          scope!: string
          unassigned!: integer
  GET /api/v1/tenants/{slug}/assignments/history:
    query key!: string
    query scope!: '"customer" | "principal" | "tenant"'
    query owner: string
    query limit: integer
    query cursor: integer
    answer:
      next_cursor!: null | string
      revisions!:
        (items):
          {
            connection!: string,
            created_at!: string,
            created_by!: string,
            revision!: integer,
            revoked_at!: null | string,
          }
  GET /api/v1/tenants/{slug}/connections:
    query app: string
    query customer: string
    query usable_by: string
    query search: string
    query limit: integer
    query cursor: string
    answer:
      connections!:
        (items):
          {
            app!: string,
            base_url!: string,
            crn!: string,
            customer!: null | string,
            disabled!: boolean,
            name!: string,
            needs_authorization!: boolean,
            secret_set_at!: null | string,
            secret_type!: null | string,
          }
      next_cursor!: null | string
  POST /api/v1/tenants/{slug}/connections:
    body:
      app!: string
      assignment!: &shape49 { key!: string, owner: null | string, scope!: '"customer" | "principal" | "tenant"' }
      base_url!: string
      context: *shape36
      headers: { (others): string }
      name: string
      reserved_params: { (items): string }
      secret: *shape37
      timeout_ms: integer
    answer: { crn!: string, name!: string }
  GET /api/v1/tenants/{slug}/connections/{name}:
    answer:
      connection!:
        agents!: { (items): string }
        app!: string
        assignments!: integer
        base_url!: string
        crn!: string
        customer!: null | string
        disabled!: boolean
        name!: string
        needs_authorization!: boolean
        revisions!:
          (items):
            created_at!: string
            created_by!: string
            number!: integer
            settings!: &shape38
              base_url!: string
              context!: *shape36
              headers!: { (others): string }
              reserved_params!: { (items): string }
              timeout_ms: integer
        secret_set_at!: null | string
        secret_type!: null | string
        settings!: *shape38
  GET /api/v1/tenants/{slug}/app-outlines:
    answer:
      apps!:
        (items):
          context!: { (items): string }
          key!: string
          name!: string
          operations!: { (items): string }
          parent_params!: { (items): string }
  GET /api/v1/tenants/{slug}/agents:
    query search: string
    query limit: integer
    query cursor: string
    answer:
      agents!:
        (items): &shape39
          deployed_at!: string
          deployment!: integer
          description!: null | string
          disabled!: boolean
          manifest!:
            (is): "null"
            bindings!:
              (others): { app: string, crn: string, key: string, scope: string }
            description: string
            policies!: { (items): string }
            tools!: &shape40
              (items):
                description: string
                max_effect!: string
                name!: string
                needs!:
                  (items):
                    binding!: string
                    kind!: string
                    ops!: { (items): string }
                version!: string
            tools_only!: boolean
          name!: string
          newer_contracts!: { (items): string }
          per_customer!: boolean
      next_cursor!: null | string
  GET /api/v1/tenants/{slug}/agents/{agent}:
    answer:
      agent!: *shape39
  GET /api/v1/tenants/{slug}/agents/{agent}/deployments:
    query limit: integer
    query cursor: integer
    answer:
      deployments!:
        (items):
          contracts!: { (others): string }
          created_at!: string
          created_by!: string
          manifest!: &shape41
            bindings!:
              (others): { app: string, crn: string, key: string, scope: string }
            description: string
            policies!: { (items): string }
            tools!: *shape40
            tools_only!: boolean
          number!: integer
          previous!:
            (is): "null"
            contracts!: { (others): string }
            manifest!: *shape41
      next_cursor!: null | string
  GET /api/v1/tenants/{slug}/agents/{agent}/why:
    query principal!: string
    query customer: string
    query binding!: string
    query operation!: string
    query tool: string
    answer:
      allowed!: boolean
      checks!:
        (items): { detail!: string, name!: string, ok!: boolean | null }
  GET /api/v1/tenants/{slug}/policies:
    query search: string
    query limit: integer
    query cursor: string
    answer:
      next_cursor!: null | string
      policies!:
        (items):
          agents!: { (items): string }
          name!: string
          statements!:
            (items):
              connections!: { (items): string }
              effect!: string
              operations!: { (items): string }
  GET /api/v1/tenants/{slug}/members:
    query role: string
    query search: string
    query limit: integer
    query cursor: string
    answer:
      members!:
        (items):
          attributes!: { (others): boolean | number | string }
          customers!: { (items): string }
          email!: string
          roles!: { (items): string }
          status!: string
      next_cursor!: null | string
  GET /api/v1/tenants/{slug}/roles:
    answer:
      roles!:
        (items):
          built_in!: boolean
          members!: integer
          name!: string
          permissions!: { (items): string }
  GET /api/v1/tenants/{slug}/permissions:
    answer:
      permissions!:
        (items): { app!: null | string, name!: string }
  GET /api/v1/tenants/{slug}/customers:
    query search: string
    query limit: integer
    query cursor: string
    answer:
      customers!:
        (items):
          attributes!: { (others): boolean | number | string }
          key!: string
          name!: string
      next_cursor!: null | string
  GET /api/v1/tenants/{slug}/runs:
    query agent: string
    query search: string
    query limit: integer
    query cursor: string
    answer:
      next_cursor!: null | string
      runs!:
        (items):
          {
            agent!: string,
            created_at!: string,
            customer!: null | string,
            deployment!: integer,
            expires_at!: string,
            id!: string,
            principal!: string,
          }
  GET /api/v1/tenants/{slug}/runs/{id}:
    answer:
      run!:
        agent!: string
        created_at!: string
        customer!: null | string
        deployment!: integer
        ended!: null | string
        expires_at!: string
        id!: string
        pins!:
          (items):
            app!: string
            assignment!: { (is): "null", key!: string, owner!: string, revision!: integer, scope!: string }
            binding!: string
            connection!: string
            connection_revision!: integer
            contract!: string
            stopped!: null | string
        principal!: string
  POST /api/v1/tenants/{slug}/contracts/import:
    body: { into: string, key: string, text: string, url: string }
    answer:
      contract_json!: string
      hints!:
        base_url!: string
        credential!: { (is): "null", name: string, prefix: string, type!: string }
        headers!: { (others): string }
        needed_headers!: { (items): string }
        reserved_params!: { (items): string }
      notes!:
        (items): { about!: string, kind!: string, message!: string }
      replaces!: null | string
      whole_json!: null | string
  POST /api/v1/tenants/{slug}/contracts/test:
    body:
      base_url!: string
      context: *shape36
      contract_json!: string
      headers: { (others): string }
      reserved_params: { (items): string }
      secret!: *shape37
      timeout_ms: integer
    answer:
      credential!: { (is): "null", name: string, prefix: string, type!: string }
      results!:
        (items):
          corrections!:
            (items):
              edits!:
                (items):
                  path!: { (items): string }
                  value: any
              message!: string
              resource!: string
          message!: null | string
          outcome!: string
          records!:
            (items): { id!: null | string, label!: null | string }
          resource!: string
  POST /api/v1/tenants/{slug}/contracts/impact:
    body: { contract_json!: string }
    answer:
      agents!:
        (items):
          name!: string
          operations!: { (items): string }
      operations!:
        (items):
          aspects!: { (items): string }
          change!: string
          name!: string
      plan_count!: integer
      plans!:
        (items):
          agent!: string
          id!: string
          operations!: { (items): string }
      rules!:
        (items):
          name!: string
          operations!: { (items): string }
  POST /api/v1/tenants/{slug}/connect:
    body:
      agent!: string
      base_url!: string
      context: *shape36
      contract_json!: string
      headers: { (others): string }
      reserved_params: { (items): string }
      secret!: *shape37
      timeout_ms: integer
      writable!: { (items): string }
    answer: *shape42
  POST /api/v1/tenants/{slug}/invitations:
    body: { email!: string }
    answer: { invitation_token!: string, mailed!: boolean, url!: string }
  POST /api/v1/invitations/preview:
    body: { invitation_token!: string }
    answer:
      email!: string
      has_account!: boolean
      tenant!: { name!: string, slug!: string }
  POST /api/v1/invitations/accept:
    body: { invitation_token!: string, password!: string }
    answer: { token!: string }
  GET /api/v1/tenants/{slug}/plans:
    query approval: string
    query status: string
    query agent: string
    query principal: string
    query customer: string
    query run_id: string
    query search: string
    query limit: integer
    query cursor: string
    answer:
      next_cursor!: null | string
      plans!:
        (items):
          agent!: string
          approval!: string
          approved_by!: { (items): string }
          apps!: { (items): string }
          counts!: { (others): number }
          created_at!: string
          customer!: null | string
          ended_at!: null | string
          expires_at!: string
          hash!: string
          id!: string
          next!: string
          on_error!: string
          origin!: string
          principal!: string
          reason!: null | string
          review_url!: string
          status!: string
          title!: string
          totals!: { (others): number }
  GET /api/v1/tenants/{slug}/plans/counts:
    answer: { attention!: number, awaiting!: number, running!: number }
  GET /api/v1/tenants/{slug}/plans/{id}:
    answer: &shape44
      plan!: &shape45
        agent!: string
        approval!: string
        approved_by!: { (items): string }
        apps!: { (items): string }
        counts!: { (others): number }
        created_at!: string
        customer!: null | string
        decisions!: *shape43
        ended_at!: null | string
        expires_at!: string
        follow_ups!:
          (items): { approval!: string, id!: string, origin!: string, status!: string }
        hash!: string
        id!: string
        next!: string
        on_error!: string
        operations!:
          (others):
            app!: string
            connection!: string
            description!: string
            effect!: null | string
            input_schema!: null | object
            labels!: { (others): string }
            resource_title!: string
        origin!: string
        principal!: string
        reason!: null | string
        rejecting_rule!: null | string
        requirements!:
          (items):
            approvals!: number
            deciders!: { (items): string }
            doubted!: boolean
            exclude_principal!: boolean
            received!: number
            roles!: { (is): "null", (items): string }
            rule!: null | string
        review_url!: string
        revisions!:
          (items): { at!: string, by!: string }
        run_id!: string
        source_plan_id!: null | string
        stamp!: string
        status!: string
        steps!:
          (items):
            changes!:
              (items): { after: any, before: any, field!: string }
            comment!: null | string
            depends_on!: { (items): number }
            drift:
              (items): { after: any, before: any, field!: string }
            edited!: boolean
            ended_at!: null | string
            error!: { (is): "null", code!: string, detail!: string }
            id!: null | string
            index!: number
            input!: null | object
            kind!: string
            left_out: string
            mismatches!:
              (items): { actual!: any, expected!: any, field!: string }
            operation!: string
            parent!: object
            reason!: null | string
            record_url!: null | string
            request!: { (is): "null", body!: null | string, method!: string, path!: string }
            resource!: string
            result!: any
            rule!: null | string
            settled_by!: null | string
            status!: string
            target_label!: null | string
            values_hidden: boolean
        title!: string
        totals!: { (others): number }
        viewer!: { may_cancel!: boolean, may_follow_up!: boolean, may_vote!: boolean, why_not!: null | string }
  GET /api/v1/tenants/{slug}/plans/{id}/progress:
    answer:
      counts!: { (others): number }
      stamp!: string
      statuses!: { (items): string }
  GET /api/v1/tenants/{slug}/plans/{id}/warnings:
    answer:
      warnings!:
        (items):
          drift!:
            (items): { after: any, before: any, field!: string }
          gone!: boolean
          index!: number
          other_plans!:
            (items): { agent!: string, id!: string }
          unchecked!: null | string
  GET /api/v1/tenants/{slug}/plans/{id}/names:
    answer:
      steps!:
        (items):
          index!: number
          names!:
            (others): { (others): string }
  POST /api/v1/tenants/{slug}/plans/{id}/decision:
    body: { comment: null | string, hash!: string, verdict!: '"approve" | "reject"' }
    answer: *shape44
  POST /api/v1/tenants/{slug}/plans/{id}/revise:
    body:
      hash!: string
      steps!:
        (items): { comment: null | string, excluded: boolean, index!: integer, input: object }
    answer: *shape44
  POST /api/v1/tenants/{slug}/plans/{id}/cancel:
    body: object
    answer: *shape44
  POST /api/v1/tenants/{slug}/plans/{id}/repropose:
    body: object
    answer:
      left_out!:
        (items): { index!: number, reason!: string }
      plan!: *shape45
  POST /api/v1/tenants/{slug}/plans/{id}/undo:
    body: object
    answer:
      not_undone!:
        (items): { index!: number, reason!: string }
      plan!: *shape45
  POST /api/v1/tenants/{slug}/plans/{id}/steps/{index}/settle:
    body: { comment: null | string, outcome!: '"applied" | "not_applied"' }
    answer: *shape44
  GET /api/v1/tenants/{slug}/rules:
    answer:
      choices!:
        connections!: { (items): string }
        operations!: { (items): string }
        roles!: { (items): string }
      rules!:
        (items):
          author!: null | string
          definition!:
            approvals: integer
            approvers:
              roles!: { (items): string }
            connections: { (items): string }
            exclude_principal: boolean
            expires_after_seconds: integer
            name!: string
            operations: { (items): string }
            outcome!: string
            when: string
          lapsed!: boolean
  POST /api/v1/tenants/{slug}/rules/check:
    body: { rule!: object }
    answer:
      fields!:
        (others): { (items): string }
      issues!:
        (items): { message!: string, path!: string }
      warnings!:
        (items): { message!: string, path!: string }
  POST /api/v1/tenants/{slug}/rules/replay:
    body:
      rules!: *shape34
    answer:
      disagreements!:
        (items):
          {
            created_at!: string,
            fate!: string,
            outcome!: string,
            plan_id!: string,
            rule!: string,
            title!: string,
            values!: object,
          }
      older_than!: null | string
      outcomes!:
        (others): { (others): number }
      plans!: number
      rules!:
        (items): { doubted_steps!: number, name!: string, plans!: number }
  GET /api/health:
    answer: { status!: string, version!: string }
  POST /api/v1/setup:
    body: { email!: string, password!: string, setup_token!: string, tenant!: string, tenant_name: string }
    answer: { token!: string }
  GET /api/v1/me:
    answer:
      email!: string
      operator!: boolean
      tenants!:
        (items):
          customers!: { (items): string }
          name!: string
          permissions!: { (items): string }
          roles!: { (items): string }
          slug!: string
  POST /api/v1/tenants:
    body: { name!: string, slug!: string }
    answer: { name!: string, slug!: string }
  GET /api/v1/tenants/{slug}/tokens:
    query agent: string
    query principal: string
    query search: string
    query limit: integer
    query cursor: string
    answer:
      next_cursor!: null | string
      tokens!:
        (items):
          {
            agent!: string,
            client!: null | string,
            created_at!: string,
            created_by!: string,
            customer!: null | string,
            expires_at!: null | string,
            id!: string,
            last_used_at!: null | string,
            principal!: string,
          }
  POST /api/v1/tenants/{slug}/agents/{agent}/tokens:
    body: { customer: null | string, expires_in: integer | null, principal!: string }
    answer: { id!: string, token!: string }
  GET /api/v1/tenants/{slug}/personal-tokens:
    answer:
      tokens!:
        (items):
          { created_at!: string, expires_at!: null | string, id!: string, last_used_at!: null | string, name!: string }
  POST /api/v1/tenants/{slug}/personal-tokens:
    body: { expires_in: integer | null, name!: string }
    answer: { id!: string, token!: string }
  DELETE /api/v1/tenants/{slug}/tokens/{id}: {}
  GET /api/v1/schemas/configuration.json: { answer: object }
  GET /api/v1/schemas/contract.json: { answer: object }
  GET /api/v1/tenants/{slug}/catalog:
    query search: string
    query app: string
    query limit: integer
    query cursor: string
    answer:
      next_cursor!: null | string
      resources!:
        (items):
          actions!: { (items): string }
          app!: string
          app_name!: string
          description!: string
          key!: string
          operations!: { (items): string }
          parent!: null | string
          title!: string
  GET /api/v1/tenants/{slug}/apps:
    query limit: integer
    query cursor: string
    answer:
      apps!:
        (items):
          description!: string
          disabled!: boolean
          key!: string
          left_out!:
            (items): { key!: string, reason!: string }
          name!: string
          resource_count!: integer
          revision!: string
      next_cursor!: null | string
  POST /api/v1/tenants/{slug}/apps:
    body: { contract_json!: string, deploy: boolean, replaces!: null | string, source_url: null | string }
    answer: *shape42
  GET /api/v1/tenants/{slug}/apps/{key}:
    answer:
      app!:
        agents!:
          (items): { name!: string, revision!: string }
        description!: string
        disabled!: boolean
        guides!:
          (items):
            key!: string
            steps!:
              (items): { text!: string, work_action: string }
            summary!: string
            title!: string
        key!: string
        left_out!:
          (items): { key!: string, reason!: string }
        name!: string
        resource_count!: integer
        revision!: string
        source_url!: null | string
        tools!: &shape47
          (items):
            description!: string
            effect!: string
            input_schema!: null | object
            key!: string
            method!: string
            name!: string
            path!: string
            permissions!: { (items): string }
            sets!: null | object
  GET /api/v1/tenants/{slug}/apps/{key}/resources/{resource}:
    query locale: string
    answer:
      app!:
        key!: string
        locales!: { (items): string }
        name!: string
      children!: { (items): string }
      describe!: *shape46
      operations!: *shape47
  GET /api/v1/tenants/{slug}/apps/{key}/revisions:
    query limit: integer
    query cursor: string
    answer:
      next_cursor!: null | string
      revisions!:
        (items): { created_at!: string, created_by!: string, hash!: string }
  GET /api/v1/tenants/{slug}/apps/{key}/revisions/{hash}:
    query against: string
    answer:
      contract_json!: string
      differences!:
        (items):
          after: any
          before: any
          path!: { (items): string }
  POST /api/v1/tenants/{slug}/contracts/check:
    body: { text: string, url: string }
    answer:
      candidate!:
        (is): "null"
        contract_json!: string
        differences!:
          (items):
            after: any
            before: any
            path!: { (items): string }
        key!: string
        left_out!:
          (items): { key!: string, reason!: string }
        name!: string
        replaces!: null | string
        resources!:
          (items):
            key!: string
            supported!: { (items): string }
            unsupported!:
              (items): { key!: string, reason!: string }
        revision!: string
      faults!:
        (items): { column!: integer, line!: integer, message!: string, path!: string }
  POST /api/v1/tenants/{slug}/apps/{key}/state:
    body: { disabled!: boolean }
    answer: *shape42
  POST /api/v1/tenants/{slug}/apps/{key}/deploy:
    body: object
    answer: *shape42
  GET /api/v1/tenants/{slug}/playground:
    answer:
      agents!: { (items): string }
      customers!:
        (items): { key!: string, name!: string }
      principals!: { (items): string }
      tools!:
        (items):
          description!: string
          input_schema!: { (others): any }
          name!: string
          read_only!: boolean
          title!: string
  GET /.well-known/oauth-protected-resource/api/mcp: { answer: object }
  GET /.well-known/oauth-protected-resource: { answer: object }
  GET /.well-known/oauth-authorization-server: { answer: object }
  POST /api/oauth/register:
    body:
      client_name: string
      redirect_uris!: { (items): string }
  POST /api/oauth/token:
    body: { (others): string }
  POST /api/oauth/revoke:
    body: { token!: string }
    answer: object
  GET /api/v1/consent:
    query response_type!: '"code"'
    query client_id!: string
    query redirect_uri: string
    query code_challenge!: string
    query code_challenge_method!: '"S256"'
    query state: string
    query resource: string
    answer:
      client!: { host!: null | string, name!: string }
      deny_url!: string
      destination!: { kind!: string, name!: string }
      email!: string
      tenants!:
        (items):
          agents!:
            (items):
              bindings!: { (items): string }
              name!: string
              needs_customer!: boolean
          customers!:
            (items): { key!: string, name!: string }
          may_read!: boolean
          may_write!: boolean
          name!: string
          slug!: string
  POST /api/v1/tenants/{slug}/consent:
    body:
      agent!: string
      customer: null | string
      request!:
        {
          client_id!: string,
          code_challenge!: string,
          code_challenge_method!: '"S256"',
          redirect_uri: string,
          resource: string,
          response_type!: '"code"',
          state: string,
        }
    answer: { url!: string }
  GET /api/metrics: {}
  GET /api/v1/tenants/{slug}/notifications:
    answer:
      mail!: boolean
      notifications!:
        (items):
          email: string
          events!: { (items): string }
          webhook: { format!: string, secret: string, url!: string }
  POST /api/v1/tenants/{slug}/notifications/{index}/test: { body: object, answer: object }
  GET /api/v1/tenants/{slug}/notices:
    query limit: integer
    query cursor: string
    query status: '"failed" | "pending" | "sent" | "skipped"'
    answer:
      next_cursor!: null | string
      notices!:
        (items): &shape48
          attempts!: integer
          can_retry!: boolean
          channel!: string
          count!: integer
          created_at!: string
          events!: { (items): string }
          id!: string
          next_attempt_at!: null | string
          plan_id!: null | string
          recipient!: string
          result!: null | string
          status!: string
  POST /api/v1/tenants/{slug}/notices/{id}/retry:
    body: object
    answer:
      notice!: *shape48
  POST /api/v1/me/password:
    body: { current_password!: string, password!: string }
    answer: object
  POST /api/v1/tenants/{slug}/password-resets:
    body: { email!: string }
    answer: { mailed!: boolean, url!: null | string }
  POST /api/v1/password-resets:
    body: { email!: string }
    answer: object
  POST /api/v1/password-resets/preview:
    body: { reset_token!: string }
    answer: { email!: string }
  POST /api/v1/password-resets/accept:
    body: { password!: string, reset_token!: string }
    answer: object
  GET /api/v1/tenants/{slug}/single-sign-on:
    answer:
      providers!:
        (items):
          client_id!: string
          client_secret: null | string
          groups!:
            (items):
              group!: string
              roles!: { (items): string }
          groups_claim!: string
          issuer!: string
          label: string
          name!: string
          scopes!: { (items): string }
          verified_claim!: string
      public_url!: string
  GET /api/v1/sign-in-options:
    query tenant: string
    answer:
      elsewhere!: boolean
      providers!:
        (items): { label!: string, path!: string }
  GET /api/v1/tenants/{slug}/single-sign-on/{name}: { query next: string }
  GET /api/v1/tenants/{slug}/single-sign-on/{name}/callback: {}
  POST /api/v1/tenants/{slug}/connections/{name}/test:
    body:
      customer: null | string
      parent: { (others): string }
      principal: null | string
      resource: null | string
      secret:
        {
          authorization_url: string,
          client_auth: '"basic" | "body"',
          client_id: string,
          client_secret: string,
          name: string,
          password: string,
          prefix: string,
          refresh_token: string,
          scope: string,
          token: string,
          token_url: string,
          type!: '"basic" | "bearer" | "header" | "oauth2" | "query"',
          username: string,
          (forms): "{client_id token_url type=oauth2} | {name token type=header} | {name token type=query} | {password type=basic
            username} | {token type=bearer}",
        }
    answer: { detail!: string, ms!: number, ok!: boolean, operation!: null | string }
  DELETE /api/v1/tenants/{slug}/customers/{key}: {}
  POST /api/v1/tenants/{slug}/connect-links:
    body:
      app!: string
      assignment!: *shape49
      base_url!: string
      context: *shape36
      expires_in: integer
      headers: { (others): string }
      name: string
      reserved_params: { (items): string }
      secret:
        {
          authorization_url: string,
          client_auth: '"basic" | "body"',
          client_id: string,
          client_secret: string,
          name: string,
          prefix: string,
          scope: string,
          token_url: string,
          type!: '"basic" | "bearer" | "header" | "oauth2" | "query"',
          (forms): "{name type=header} | {name type=query} | {token_url type=oauth2} | {type=basic} | {type=bearer}",
        }
      secret_like: string
      timeout_ms: integer
    answer: { connection!: string, expires_at!: string, id!: string, url!: string }
  GET /api/v1/tenants/{slug}/connect-links:
    query limit: integer
    query cursor: string
    query connection: string
    query key: string
    query scope: '"customer" | "principal" | "tenant"'
    query owner: string
    answer:
      links!:
        (items):
          assignment!: { (is): "null", key!: string, owner!: null | string, scope!: string }
          connection!: string
          created_by!: string
          expires_at!: string
          id!: string
      next_cursor!: null | string
  POST /api/v1/tenants/{slug}/connections/{name}/connect-links:
    body: { expires_in: integer }
    answer: { connection!: string, expires_at!: string, id!: string, url!: string }
  DELETE /api/v1/tenants/{slug}/connect-links/{id}: {}
  POST /api/v1/connect-links/preview:
    body: { link_token!: string }
    answer:
      app!: string
      expires_at!: string
      fields!: { (items): string }
      origin!: string
      owner!: null | string
      tenant!: { name!: string, slug!: string }
  POST /api/v1/connect-links/enter:
    body:
      link_token!: string
      values!: { (others): string }
    answer: object
  POST /api/v1/connect-links/authorize:
    body: { link_token!: string }
    answer: { url!: string }
  POST /api/v1/connect-links/complete:
    body: { code!: string, link_token!: string, state!: string }
    answer: object
  GET /api/v1/tenants/{slug}/agents/{agent}/operations:
    query deployment: integer
    answer:
      agent!: string
      bindings!:
        (others):
          (items): *shape50
      deployment!: number
  GET /api/v1/openapi.json: {}
tools:
  data_catalog: { cursor: string, limit: integer, search: string }
  data_describe: { locale: string, resource!: string }
  data_query: *shape51
  data_detail: *shape52
  data_preview: *shape53
  data_verify: *shape54
  data_mutate: *shape55
  data_action: *shape56
  data_mutate_batch: *shape57
  plan_status: { cursor: string, plan_id!: string, wait_ms: integer }
  plan_list: *shape58
  plan_cancel: { plan_id!: string }
  app_navigation_read: { guide: string, include_guides: boolean }
commands:
  serve: { --host: string, --port: string, --data-dir: string, --demo: switch, --dev: switch }
  connect:
    {
      argument 1!: string,
      --url: string,
      --tenant: string,
      --openapi!: string,
      --key: string,
      --resources: string,
      --write: string,
      --agent: string,
      --auth: string,
      --context: string,
      --header: string,
      --put-merges: switch,
      --no-corrections: switch,
      --no-test: switch,
      --dry-run: switch,
    }
  import:
    {
      argument 1!: string,
      --format: '"json" | "yaml"',
      --key: string,
      --resources: string,
      --into: string,
      --put-merges: switch,
    }
  apply: { argument 1!: string, --url: string, --tenant: string, --dry-run: switch }
  check: { argument 1!: string }
  mcp: { --url: string }
  export: { --url: string, --tenant: string, --format: '"json" | "yaml"' }
  types: { argument 1!: string, --url: string, --tenant: string, --deployment: string, --out: string }
  rotate-secret: { --data-dir: string, --abandon-lost: switch }
  check-effects: { argument 1!: string, --samples!: string, --confirm: string }
  backup: { argument 1!: string, --data-dir: string }
  restore: { argument 1: string, --data-dir: string, --declare: switch }
  audit:
    verify: { --data-dir: string, --url: string, --tenant: string, --expect: string }
modules:
  ./kit: Action | ActionDefinition | Contract | Effect | Field | Http | Resource | ResourceDefinition | defineAction |
    defineApp | defineResource
  ./sdk:
    BindingTypes | ConnectOptions | Context | CountersignError | Crn | Effect | ErrorCode | Handle | InvokeOptions |
    Issue | JsonSchema | ManifestEntry | Need | Plan | Schema | Signature | Status | Step | Tool | WaitOptions | connect
    | defineTool | manifestEntries | opTool | opTools
  ./sdk/ai: AiToolOptions | aiTools
environment: COUNTERSIGN_APP_SECRET | COUNTERSIGN_CLIENT_DOCUMENTS | COUNTERSIGN_EGRESS_ALLOW |
  COUNTERSIGN_LIMIT_ANSWER_BYTES | COUNTERSIGN_LIMIT_ANSWER_DEFAULT_MS | COUNTERSIGN_LIMIT_ANSWER_LONGEST_MS |
  COUNTERSIGN_LIMIT_AUDIT_SECONDS | COUNTERSIGN_LIMIT_CLEARING_SECONDS | COUNTERSIGN_LIMIT_CONNECTION_READS |
  COUNTERSIGN_LIMIT_CONNECTION_WRITES | COUNTERSIGN_LIMIT_DEDUPE_KEY_BYTES | COUNTERSIGN_LIMIT_DOCUMENT_BYTES |
  COUNTERSIGN_LIMIT_DOCUMENT_NESTING | COUNTERSIGN_LIMIT_DOCUMENT_VALUES | COUNTERSIGN_LIMIT_ENDED_SECONDS |
  COUNTERSIGN_LIMIT_EXECUTION_SECONDS | COUNTERSIGN_LIMIT_LEASE_SECONDS | COUNTERSIGN_LIMIT_MAIL_QUIET_SECONDS |
  COUNTERSIGN_LIMIT_MCP_RESULT_BYTES | COUNTERSIGN_LIMIT_NOTICE_RETRY_SECONDS | COUNTERSIGN_LIMIT_OAUTH_ACCESS_SECONDS |
  COUNTERSIGN_LIMIT_OAUTH_IDLE_SECONDS | COUNTERSIGN_LIMIT_OAUTH_REUSE_SECONDS | COUNTERSIGN_LIMIT_OPEN_PLANS |
  COUNTERSIGN_LIMIT_PAGE_DEFAULT | COUNTERSIGN_LIMIT_PAGE_RECORDS | COUNTERSIGN_LIMIT_PASSWORD_ATTEMPTS |
  COUNTERSIGN_LIMIT_PLAN_STEPS | COUNTERSIGN_LIMIT_PROPOSALS_PER_SECOND | COUNTERSIGN_LIMIT_PROPOSAL_BURST |
  COUNTERSIGN_LIMIT_READ_AUDIT_SECONDS | COUNTERSIGN_LIMIT_REPEATS | COUNTERSIGN_LIMIT_REQUESTS_PER_SECOND |
  COUNTERSIGN_LIMIT_REQUEST_BYTES | COUNTERSIGN_LIMIT_REQUEST_NESTING | COUNTERSIGN_LIMIT_REQUEST_SECONDS |
  COUNTERSIGN_LIMIT_REQUEST_VALUES | COUNTERSIGN_LIMIT_REVIEW_SECONDS | COUNTERSIGN_LIMIT_RUN_SECONDS |
  COUNTERSIGN_LIMIT_TENANT_STEPS | COUNTERSIGN_LIMIT_TENANT_UPLOAD_BYTES | COUNTERSIGN_LOG_LEVEL | COUNTERSIGN_MAIL_FROM
  | COUNTERSIGN_METRICS_TOKEN | COUNTERSIGN_PREVIOUS_SECRET | COUNTERSIGN_PROXIES | COUNTERSIGN_SECRET |
  COUNTERSIGN_SETUP_TOKEN | COUNTERSIGN_TOKEN | COUNTERSIGN_URL | DATABASE_URL | OTEL_EXPORTER_OTLP_ENDPOINT |
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT | OTEL_TRACES_SAMPLER_ARG | SMTP_URL
errors:
  malformed_request: HTTP 400
  unauthenticated: HTTP 401
  forbidden: HTTP 403
  effect_ceiling_exceeded: HTTP 403
  not_found: HTTP 404
  method_not_allowed: HTTP 405
  dedupe_conflict: HTTP 409
  plan_changed: HTTP 409
  already_decided: HTTP 409
  already_exists: HTTP 409
  binding_unassigned: HTTP 409
  unavailable: HTTP 409
  too_large: HTTP 413
  invalid_input: HTTP 422
  unsupported_operation: HTTP 422
  app_rejected: HTTP 422
  rate_limited: HTTP 429
  internal_error: HTTP 500
  app_error: HTTP 502
  service_unavailable: HTTP 503
  app_timeout: HTTP 504
