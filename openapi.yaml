# Generated from schemas/ and routes/ by scripts/openapi.ts. Do not edit.
openapi: 3.0.3
info:
  title: Mullion
  version: 1.0.0
  description: |-
    Mullion decides what a language model sees. A window fits and is valid, or the turn is refused with the reason, and nothing is cut without a receipt.

    Bodies are JSON. `null` for an optional field means absent, and an unknown key is refused. Answers may gain fields. Every error is an RFC 9457 problem document whose `defect` names its kind.
  license:
    name: MIT
servers:
  - url: http://127.0.0.1:4141
security:
  - key: []
tags:
  - name: Turns
    description: Assemble a window, follow its tool loop, and read it back.
  - name: Gateway
    description: Call a model through Mullion with its provider's own SDK.
  - name: Apps
    description: Definitions, their versions, and the labels that release them.
  - name: Sessions
    description: Stored conversations.
  - name: Subjects
    description: The memory and state of one person or tenant, and their export and erasure.
  - name: Replay
    description: What a change would do to turns that were recorded.
  - name: Tokens
    description: Counts for bodies that were built elsewhere.
  - name: Usage
  - name: Operations
    description: Probes, metrics and keys.
  - name: Studio
    description: What the web inspector needs beyond the rest of the API.
paths:
  /turns:
    post:
      operationId: openTurn
      tags:
        - Turns
      summary: Open a turn
      description: |-
        Checks the scope, assembles a window, fits it to the budget and records it. The answer comes once the window is durable. With `dryRun`, nothing is recorded.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - conflict
        - too-large
        - ambient-invalid
        - state-invalid
        - deliverable-invalid
        - render-failed
        - window-overflow
        - format-unsupported
        - overloaded
        - store-unavailable
      parameters:
        - name: Idempotency-Key
          in: header
          required: false
          description: For a day, the same key and body get the first result. Another body is a `conflict`.
          schema:
            type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/TurnRequest"
            example:
              agent: support
              scope:
                displayName: Ada
                plan: plus
              subject: ada
              session: chat-1
              brief: Where is my order?
              format: openai-chat
              model: gpt-4o
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Turn"
              example:
                id: 01a2ad1c-7a8c-771d-8ca2-0f694d9b0837
                app: docs-example
                version: 7559f2667d7b64aa
                agent: support
                format: openai-chat
                model: gpt-4o
                system: |-
                  Settle questions about orders.

                  Rules that always apply: …

                  You are helping Ada.

                  Current time: Monday 2026-05-04 09:30 UTC.
                brief: Where is my order?
                tools: []
                request:
                  model: gpt-4o
                  messages:
                    - role: system
                      content: |-
                        Settle questions about orders.

                        Rules that always apply: …

                        You are helping Ada.

                        Current time: Monday 2026-05-04 09:30 UTC.
                    - role: user
                      content: Where is my order?
                  max_completion_tokens: 4096
                receipt:
                  sections:
                    - id: prompt
                      budgetTokens: null
                      usedTokens: 7
                      fit: kept
                    - id: sys.rules
                      budgetTokens: null
                      usedTokens: 72
                      fit: kept
                    - id: sys.identity
                      budgetTokens: 64
                      usedTokens: 5
                      fit: kept
                    - id: sys.time
                      budgetTokens: null
                      usedTokens: 17
                      fit: kept
                    - id: user
                      budgetTokens: null
                      usedTokens: 7
                      fit: kept
                  inputTokens: 119
                  maxInputTokens: 132
                  limitTokens: 123904
                  spend:
                    tools: 3
                    system: 105
                    history: 0
                    context: 0
                    turn: 11
                  calibration: 1
                  history:
                    kept: 0
                    dropped: 0
                  cache:
                    reusedTokens: 0
                    brokenBy: null
                  warnings: []
                  repairs: []
        "201":
          description: Recorded.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Turn"
              example:
                id: 01a2ad1c-7a8c-771d-8ca2-0f694d9b0837
                app: docs-example
                version: 7559f2667d7b64aa
                agent: support
                format: openai-chat
                model: gpt-4o
                system: |-
                  Settle questions about orders.

                  Rules that always apply: …

                  You are helping Ada.

                  Current time: Monday 2026-05-04 09:30 UTC.
                brief: Where is my order?
                tools: []
                request:
                  model: gpt-4o
                  messages:
                    - role: system
                      content: |-
                        Settle questions about orders.

                        Rules that always apply: …

                        You are helping Ada.

                        Current time: Monday 2026-05-04 09:30 UTC.
                    - role: user
                      content: Where is my order?
                  max_completion_tokens: 4096
                receipt:
                  sections:
                    - id: prompt
                      budgetTokens: null
                      usedTokens: 7
                      fit: kept
                    - id: sys.rules
                      budgetTokens: null
                      usedTokens: 72
                      fit: kept
                    - id: sys.identity
                      budgetTokens: 64
                      usedTokens: 5
                      fit: kept
                    - id: sys.time
                      budgetTokens: null
                      usedTokens: 17
                      fit: kept
                    - id: user
                      budgetTokens: null
                      usedTokens: 7
                      fit: kept
                  inputTokens: 119
                  maxInputTokens: 132
                  limitTokens: 123904
                  spend:
                    tools: 3
                    system: 105
                    history: 0
                    context: 0
                    turn: 11
                  calibration: 1
                  history:
                    kept: 0
                    dropped: 0
                  cache:
                    reusedTokens: 0
                    brokenBy: null
                  warnings: []
                  repairs: []
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "409":
          $ref: "#/components/responses/Refused409"
        "413":
          $ref: "#/components/responses/Refused413"
        "422":
          $ref: "#/components/responses/Refused422"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
    get:
      operationId: listTurns
      tags:
        - Turns
      summary: List turns
      description: |-
        Recorded turns that match every filter given, newest first.

        Needs the role `read` or `admin`.
      x-access: read
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: limit
          in: query
          required: false
          description: Items a page. 50 unless given.
          schema:
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          required: false
          description: The `nextCursor` of the page before.
          schema:
            type: string
        - name: app
          in: query
          required: false
          schema:
            type: string
            minLength: 1
        - name: agent
          in: query
          required: false
          schema:
            type: string
            minLength: 1
        - name: session
          in: query
          required: false
          schema:
            type: string
            minLength: 1
        - name: subject
          in: query
          required: false
          schema:
            type: string
            minLength: 1
        - name: tag
          in: query
          required: false
          description: "`key:value` (or `key=value`), or `key` alone for any value. Repeat it to require several."
          schema:
            type: array
            items:
              type: string
              minLength: 1
        - name: model
          in: query
          required: false
          description: Turns with a window for this model.
          schema:
            type: string
            minLength: 1
        - name: version
          in: query
          required: false
          description: A version or, where the app is known, a label.
          schema:
            type: string
            minLength: 1
        - name: cut
          in: query
          required: false
          description: Whether any of a turn's windows cut or dropped a section, history or a result.
          schema:
            type: boolean
        - name: warning
          in: query
          required: false
          description: The code of a warning in any of a turn's receipts.
          schema:
            type: string
            minLength: 1
        - name: traceId
          in: query
          required: false
          description: The trace id in the `traceparent` of its opening or of a step.
          schema:
            type: string
            minLength: 1
        - name: feedback
          in: query
          required: false
          description: "`name`, or `name:value`."
          schema:
            type: string
            minLength: 1
        - name: q
          in: query
          required: false
          description: Words that the brief must all hold, in any order and case.
          schema:
            type: string
            maxLength: 256
        - name: since
          in: query
          required: false
          description: RFC 3339; inclusive.
          schema:
            type: string
            format: date-time
        - name: until
          in: query
          required: false
          description: RFC 3339; exclusive.
          schema:
            type: string
            format: date-time
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TurnPage"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /turns/{id}/steps:
    post:
      operationId: stepTurn
      tags:
        - Turns
      summary: Add tool calls and their results
      description: |-
        Answers the next window of the tool loop, with the same system text and tools.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - conflict
        - too-large
        - render-failed
        - window-overflow
        - format-unsupported
        - overloaded
        - store-unavailable
      parameters:
        - name: id
          in: path
          required: true
          description: The turn's id.
          schema:
            type: string
            minLength: 1
        - name: Idempotency-Key
          in: header
          required: false
          description: For a day, the same key and body get the first result. Another body is a `conflict`.
          schema:
            type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/StepRequest"
            example:
              messages:
                - role: assistant
                  toolCalls:
                    - id: call_1
                      name: find_orders
                      arguments: '{"limit":1}'
                - role: tool
                  toolCallId: call_1
                  content: '{"orders":[{"status":"shipped"}]}'
              afterStep: 0
      responses:
        "201":
          description: Recorded.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Turn"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "409":
          $ref: "#/components/responses/Refused409"
        "413":
          $ref: "#/components/responses/Refused413"
        "422":
          $ref: "#/components/responses/Refused422"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
    get:
      operationId: listSteps
      tags:
        - Turns
      summary: List a turn's steps
      description: |-
        Each with its receipt and without its window, oldest first.

        Needs the role `read` or `admin`.
      x-access: read
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: id
          in: path
          required: true
          description: The turn's id.
          schema:
            type: string
            minLength: 1
        - name: limit
          in: query
          required: false
          description: Items a page. 50 unless given.
          schema:
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          required: false
          description: The `nextCursor` of the page before.
          schema:
            type: string
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StepPage"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /turns/{id}/finish:
    post:
      operationId: finishTurn
      tags:
        - Turns
      summary: Finish a turn
      description: |-
        Checks the deliverable, then appends the brief and the whole loop to the session.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - conflict
        - too-large
        - deliverable-invalid
        - format-unsupported
        - overloaded
        - store-unavailable
      parameters:
        - name: id
          in: path
          required: true
          description: The turn's id.
          schema:
            type: string
            minLength: 1
        - name: Idempotency-Key
          in: header
          required: false
          description: For a day, the same key and body get the first result. Another body is a `conflict`.
          schema:
            type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/FinishRequest"
            example:
              messages:
                - role: assistant
                  content: It is on its way.
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Finished"
              example:
                id: 01a2ad1c-7a8c-771d-8ca2-0f694d9b0837
                finishedAt: "2026-05-04T09:30:04.120Z"
                appended: 4
                lastSeq: 4
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "409":
          $ref: "#/components/responses/Refused409"
        "413":
          $ref: "#/components/responses/Refused413"
        "422":
          $ref: "#/components/responses/Refused422"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /turns/{id}:
    get:
      operationId: getTurn
      tags:
        - Turns
      summary: Read a turn
      description: |-
        The window as it was answered, with the text of its sections, its input and its steps.

        Needs the role `read` or `admin`.
      x-access: read
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: id
          in: path
          required: true
          description: The turn's id.
          schema:
            type: string
            minLength: 1
        - name: steps
          in: query
          required: false
          description: "`none` leaves the steps out. Each holds a whole window."
          schema:
            type: string
            enum:
              - all
              - none
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RecordedTurn"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
    delete:
      operationId: deleteTurn
      tags:
        - Turns
      summary: Delete a turn
      description: |-
        Removes its windows. Messages that it appended to a session stay there.

        Needs the role `admin`.
      x-access: admin
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: id
          in: path
          required: true
          description: The turn's id.
          schema:
            type: string
            minLength: 1
      responses:
        "204":
          description: Done.
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /turns/{id}/steps/{step}:
    get:
      operationId: getStep
      tags:
        - Turns
      summary: Read one step
      description: |-
        Its window as it was answered, with the text of its sections and its input.

        Needs the role `read` or `admin`.
      x-access: read
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: id
          in: path
          required: true
          description: The turn's id.
          schema:
            type: string
            minLength: 1
        - name: step
          in: path
          required: true
          description: 0 is the opening.
          schema:
            type: integer
            minimum: 0
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Step"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /turns/{id}/results/{handle}:
    get:
      operationId: getResult
      tags:
        - Turns
      summary: Read a folded or cut text
      description: |-
        All of the text that `read_result` would page through.

        Needs the role `read` or `admin`.
      x-access: read
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: id
          in: path
          required: true
          description: The turn's id.
          schema:
            type: string
            minLength: 1
        - name: handle
          in: path
          required: true
          description: From a stub or a cut in one of the turn's windows.
          schema:
            type: string
            minLength: 1
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/WholeText"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /gateway/{app}/{agent}/chat/completions:
    post:
      operationId: gatewayChatCompletions
      tags:
        - Gateway
      summary: Call a model in the format openai-chat
      description: |-
        Makes and records the window for a provider's own request, sends it to the operator's upstream, and relays the answer, streamed or not. The headers `Mullion-Scope` and `Mullion-Tags` (JSON, plain or percent-encoded), `Mullion-Subject`, `Mullion-Session` and `Mullion-Version` give a turn's fields. With `Mullion-History: stored`, send only what is new. The answer carries `Mullion-Turn`, and `Mullion-Step` after the opening.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - conflict
        - too-large
        - ambient-invalid
        - state-invalid
        - render-failed
        - window-overflow
        - format-unsupported
        - overloaded
        - model-unavailable
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: agent
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: {}
              description: In the provider's own format.
            example:
              model: gpt-4o
              messages:
                - role: user
                  content: Where is my order?
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
                description: In the provider's own format.
        default:
          description: The upstream's error, or a refusal in its shape with the defect as its code.
          content:
            application/json:
              schema:
                type: object
  /gateway/{app}/{agent}/responses:
    post:
      operationId: gatewayResponses
      tags:
        - Gateway
      summary: Call a model in the format openai-responses
      description: |-
        Makes and records the window for a provider's own request, sends it to the operator's upstream, and relays the answer, streamed or not. The headers `Mullion-Scope` and `Mullion-Tags` (JSON, plain or percent-encoded), `Mullion-Subject`, `Mullion-Session` and `Mullion-Version` give a turn's fields. With `Mullion-History: stored`, send only what is new. The answer carries `Mullion-Turn`, and `Mullion-Step` after the opening.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - conflict
        - too-large
        - ambient-invalid
        - state-invalid
        - render-failed
        - window-overflow
        - format-unsupported
        - overloaded
        - model-unavailable
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: agent
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: {}
              description: In the provider's own format.
            example:
              model: gpt-4o
              input:
                - role: user
                  content: Where is my order?
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
                description: In the provider's own format.
        default:
          description: The upstream's error, or a refusal in its shape with the defect as its code.
          content:
            application/json:
              schema:
                type: object
  /gateway/{app}/{agent}/v1/messages:
    post:
      operationId: gatewayMessages
      tags:
        - Gateway
      summary: Call a model in the format anthropic
      description: |-
        Makes and records the window for a provider's own request, sends it to the operator's upstream, and relays the answer, streamed or not. The headers `Mullion-Scope` and `Mullion-Tags` (JSON, plain or percent-encoded), `Mullion-Subject`, `Mullion-Session` and `Mullion-Version` give a turn's fields. With `Mullion-History: stored`, send only what is new. The answer carries `Mullion-Turn`, and `Mullion-Step` after the opening.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - conflict
        - too-large
        - ambient-invalid
        - state-invalid
        - render-failed
        - window-overflow
        - format-unsupported
        - overloaded
        - model-unavailable
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: agent
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: {}
              description: In the provider's own format.
            example:
              model: claude-haiku-4-5
              max_tokens: 1024
              messages:
                - role: user
                  content: Where is my order?
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
                description: In the provider's own format.
        default:
          description: The upstream's error, or a refusal in its shape with the defect as its code.
          content:
            application/json:
              schema:
                type: object
  /gateway/{app}/{agent}/v1beta/models/{call}:
    post:
      operationId: gatewayGemini
      tags:
        - Gateway
      summary: Call a model in the format gemini
      description: |-
        Makes and records the window for a provider's own request, sends it to the operator's upstream, and relays the answer, streamed or not. The headers `Mullion-Scope` and `Mullion-Tags` (JSON, plain or percent-encoded), `Mullion-Subject`, `Mullion-Session` and `Mullion-Version` give a turn's fields. With `Mullion-History: stored`, send only what is new. The answer carries `Mullion-Turn`, and `Mullion-Step` after the opening.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - conflict
        - too-large
        - ambient-invalid
        - state-invalid
        - render-failed
        - window-overflow
        - format-unsupported
        - overloaded
        - model-unavailable
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: agent
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: call
          in: path
          required: true
          description: "`{model}:generateContent` or `{model}:streamGenerateContent`."
          schema:
            type: string
            minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: {}
              description: In the provider's own format.
            example:
              contents:
                - role: user
                  parts:
                    - text: Where is my order?
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
                description: In the provider's own format.
        default:
          description: The upstream's error, or a refusal in its shape with the defect as its code.
          content:
            application/json:
              schema:
                type: object
  /apps/{app}:
    put:
      operationId: putApp
      tags:
        - Apps
      summary: Register a definition
      description: |-
        Checks the definition whole, stores it as a version and points a label at it. The same content gives the same version. A refused definition changes nothing.

        Needs the role `admin`.
      x-access: admin
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - too-large
        - definition-invalid
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: label
          in: query
          required: false
          description: The label to point at this version. `live` unless given.
          schema:
            type: string
            minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Definition"
            example:
              ambient:
                scope:
                  type: object
                  required:
                    - displayName
                  properties:
                    displayName:
                      type: string
                sections:
                  - id: identity
                    text: You are helping {{ scope.displayName }}.
              state:
                profile:
                  render: Answer in a {{ value.style }} style.
              skills:
                returns:
                  description: Returns.
                  instructions: We take goods back for 30 days.
              tools:
                find_orders:
                  description: List recent orders.
                  budgetTokens: 200
              agents:
                support:
                  prompt: Settle questions about orders.
                  state:
                    - profile
                  tools:
                    - find_orders
                  builtins:
                    - read_result
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Registered"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "413":
          $ref: "#/components/responses/Refused413"
        "422":
          $ref: "#/components/responses/Refused422"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
    get:
      operationId: getApp
      tags:
        - Apps
      summary: Read a definition
      description: |-
        One version of the app, with its warnings and the app's labels.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: version
          in: query
          required: false
          description: A label or a version. `live` unless given.
          schema:
            type: string
            minLength: 1
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/App"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps:
    get:
      operationId: listApps
      tags:
        - Apps
      summary: List apps
      description: |-
        Each app with its labels, by name. A key that is bound to an app sees only that one.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: limit
          in: query
          required: false
          description: Items a page. 50 unless given.
          schema:
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          required: false
          description: The `nextCursor` of the page before.
          schema:
            type: string
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AppPage"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/versions:
    get:
      operationId: listVersions
      tags:
        - Apps
      summary: List versions
      description: |-
        Every version that was registered, newest first.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: limit
          in: query
          required: false
          description: Items a page. 50 unless given.
          schema:
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          required: false
          description: The `nextCursor` of the page before.
          schema:
            type: string
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/VersionPage"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/labels/{label}:
    put:
      operationId: putLabel
      tags:
        - Apps
      summary: Point a label at a version
      description: |-
        Moving `live` releases a version, or rolls one back. Open turns keep their version.

        Needs the role `admin`.
      x-access: admin
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - conflict
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: label
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/LabelRequest"
            example:
              version: live
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Label"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "409":
          $ref: "#/components/responses/Refused409"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/skills/{name}:
    get:
      operationId: getSkill
      tags:
        - Apps
      summary: Read a named skill
      description: |-
        For your own tool to return when the model asks for an offered skill. Give the turn's `version` to get the skill that its catalogue described.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: name
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: version
          in: query
          required: false
          description: A label or a version. `live` unless given.
          schema:
            type: string
            minLength: 1
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/NamedSkill"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/sessions:
    get:
      operationId: listSessions
      tags:
        - Sessions
      summary: List sessions
      description: |-
        The latest activity first: a finished turn, an append, or a summary that you set.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: limit
          in: query
          required: false
          description: Items a page. 50 unless given.
          schema:
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          required: false
          description: The `nextCursor` of the page before.
          schema:
            type: string
        - name: subject
          in: query
          required: false
          description: Only this subject's.
          schema:
            type: string
            minLength: 1
        - name: q
          in: query
          required: false
          description: Only those with this in their name, subject or title, in any case.
          schema:
            type: string
            maxLength: 256
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SessionPage"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/sessions/{session}:
    get:
      operationId: getSession
      tags:
        - Sessions
      summary: Read a session
      description: |-
        Whom it belongs to, its title, how long it is, and its summary.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: session
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Session"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
    delete:
      operationId: deleteSession
      tags:
        - Sessions
      summary: Delete a session
      description: |-
        Removes its messages, its summaries and the windows of its turns. The name is then free.

        Needs the role `admin`.
      x-access: admin
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: session
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      responses:
        "204":
          description: Done.
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
    patch:
      operationId: updateSession
      tags:
        - Sessions
      summary: Name a session
      description: |-
        Sets its title. It keeps its place in the list.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: session
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SessionChange"
            example:
              title: Lisbon in May
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Session"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/sessions/{session}/forks:
    post:
      operationId: forkSession
      tags:
        - Sessions
      summary: Fork a session
      description: |-
        Makes a new session of the same subject that starts with this one's messages, and outlives it.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - conflict
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: session
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: Idempotency-Key
          in: header
          required: false
          description: For a day, the same key and body get the first result. Another body is a `conflict`.
          schema:
            type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ForkRequest"
            example:
              session: chat-2
      responses:
        "201":
          description: Recorded.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Session"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "409":
          $ref: "#/components/responses/Refused409"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/sessions/{session}/messages:
    get:
      operationId: listMessages
      tags:
        - Sessions
      summary: List messages
      description: |-
        Oldest first, whole and unrepaired. A page of very long messages ends early. To read a receipt's `droppedRange`, give its `fromSeq` less one as `afterSeq`, and its `throughSeq`.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: session
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: limit
          in: query
          required: false
          description: Items a page. 50 unless given.
          schema:
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          required: false
          description: The `nextCursor` of the page before.
          schema:
            type: string
        - name: afterSeq
          in: query
          required: false
          description: Only messages after this one.
          schema:
            type: integer
            minimum: 0
        - name: throughSeq
          in: query
          required: false
          description: Only messages up to and including this one.
          schema:
            type: integer
            minimum: 0
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/MessagePage"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
    post:
      operationId: appendMessages
      tags:
        - Sessions
      summary: Append messages
      description: |-
        Adds all of them, in order, or none. A new session is created, and belongs to the `subject` given. Use it to import a conversation; finishing a turn appends that turn's messages by itself.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - conflict
        - too-large
        - format-unsupported
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: session
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: Idempotency-Key
          in: header
          required: false
          description: For a day, the same key and body get the first result. Another body is a `conflict`.
          schema:
            type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/AppendRequest"
            example:
              subject: ada
              messages:
                - role: user
                  content: Note that Lisbon is in May.
                - role: assistant
                  content: Noted.
      responses:
        "201":
          description: Recorded.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Appended"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "409":
          $ref: "#/components/responses/Refused409"
        "413":
          $ref: "#/components/responses/Refused413"
        "422":
          $ref: "#/components/responses/Refused422"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/sessions/{session}/summary:
    get:
      operationId: getSummary
      tags:
        - Sessions
      summary: Read the summary
      description: |-
        The session's latest summary.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: session
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Summary"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
    put:
      operationId: putSummary
      tags:
        - Sessions
      summary: Set the summary
      description: |-
        In later windows it stands in for the messages up to `throughSeq`, which stay stored. It replaces the summary before it, so it should cover the session from its start.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - conflict
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: session
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SummaryChange"
            example:
              text: Ada is planning a trip to Lisbon in May.
              throughSeq: 2
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Summary"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "409":
          $ref: "#/components/responses/Refused409"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/sessions/{session}/summary/requests:
    post:
      operationId: requestSummary
      tags:
        - Sessions
      summary: Get the request for a summary
      description: |-
        A fitted body that asks a model for the summary so far and the next messages as one summary. Send it, then set the summary to the reply's text, with `throughSeq` and `basedOn`. Nothing is stored.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - window-overflow
        - format-unsupported
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: session
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SummaryAsk"
            example:
              format: openai-chat
              model: gpt-4o-mini
              throughSeq: 2
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SummaryRequest"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "422":
          $ref: "#/components/responses/Refused422"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/subjects/{subject}/memory:
    get:
      operationId: listMemory
      tags:
        - Subjects
      summary: List memory
      description: |-
        The subject's long-term memory, oldest first. Empty for a subject that has none.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: subject
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: limit
          in: query
          required: false
          description: Items a page. 50 unless given.
          schema:
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          required: false
          description: The `nextCursor` of the page before.
          schema:
            type: string
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/MemoryPage"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
    post:
      operationId: addMemory
      tags:
        - Subjects
      summary: Add a memory entry
      description: |-
        Later turns that name this subject draw on it for their `memory` section.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - conflict
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: subject
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: Idempotency-Key
          in: header
          required: false
          description: For a day, the same key and body get the first result. Another body is a `conflict`.
          schema:
            type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/MemoryRequest"
            example:
              text: Ada is vegetarian.
              pinned: true
      responses:
        "201":
          description: Recorded.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/MemoryEntry"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "409":
          $ref: "#/components/responses/Refused409"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/subjects/{subject}/memory/{id}:
    put:
      operationId: editMemory
      tags:
        - Subjects
      summary: Edit a memory entry
      description: |-
        It keeps its id and its place. Recorded windows keep the old text until they are erased or expire.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: subject
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: id
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/MemoryRequest"
            example:
              text: Ada is vegan.
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/MemoryEntry"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
    delete:
      operationId: deleteMemory
      tags:
        - Subjects
      summary: Delete a memory entry
      description: |-
        No later turn sees it. Recorded windows keep the old text until they are erased or expire.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: subject
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: id
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      responses:
        "204":
          description: Done.
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/subjects/{subject}/search:
    get:
      operationId: searchSubject
      tags:
        - Subjects
      summary: Search a subject's messages
      description: |-
        The messages of all its sessions that match, the best first, up to 1,000 in all.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: subject
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: limit
          in: query
          required: false
          description: Items a page. 50 unless given.
          schema:
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          required: false
          description: The `nextCursor` of the page before.
          schema:
            type: string
        - name: q
          in: query
          required: true
          description: Words to find, and any date, such as "last week".
          schema:
            type: string
            minLength: 1
            maxLength: 4000
        - name: version
          in: query
          required: false
          description: The label or version whose tool views apply. `live` unless given.
          schema:
            type: string
            minLength: 1
        - name: now
          in: query
          required: false
          description: What dates in `q` are relative to. The server's clock unless given.
          schema:
            type: string
            format: date-time
        - name: timeZone
          in: query
          required: false
          description: An IANA name. UTC unless given.
          schema:
            type: string
            minLength: 1
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SearchPage"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/subjects/{subject}/state:
    get:
      operationId: listState
      tags:
        - Subjects
      summary: List state
      description: |-
        Each state block for which the subject has a value, by name.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: subject
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: limit
          in: query
          required: false
          description: Items a page. 50 unless given.
          schema:
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          required: false
          description: The `nextCursor` of the page before.
          schema:
            type: string
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StatePage"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/subjects/{subject}/state/{block}:
    get:
      operationId: getState
      tags:
        - Subjects
      summary: Read a state block
      description: |-
        The value as it was sent.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: subject
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: block
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: version
          in: query
          required: false
          description: A label or a version. `live` unless given.
          schema:
            type: string
            minLength: 1
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StateValue"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
    put:
      operationId: putState
      tags:
        - Subjects
      summary: Set a state block
      description: |-
        Checks the value against the block's schema in `version`, then stores it for every version.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - state-invalid
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: subject
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: block
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: version
          in: query
          required: false
          description: A label or a version. `live` unless given.
          schema:
            type: string
            minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/StateRequest"
            example:
              value:
                style: brief
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StateValue"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "422":
          $ref: "#/components/responses/Refused422"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
    delete:
      operationId: deleteState
      tags:
        - Subjects
      summary: Clear a state block
      description: |-
        Later windows leave the block out. It succeeds where the block has no value.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: subject
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: block
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: version
          in: query
          required: false
          description: A label or a version. `live` unless given.
          schema:
            type: string
            minLength: 1
      responses:
        "204":
          description: Done.
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/subjects:
    get:
      operationId: listSubjects
      tags:
        - Subjects
      summary: List subjects
      description: |-
        By name: each that has a session or a turn, or has had memory or state.

        Needs the role `read` or `admin`.
      x-access: read
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: limit
          in: query
          required: false
          description: Items a page. 50 unless given.
          schema:
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          required: false
          description: The `nextCursor` of the page before.
          schema:
            type: string
        - name: q
          in: query
          required: false
          description: Only those with this in their name, in any case.
          schema:
            type: string
            maxLength: 256
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SubjectPage"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/subjects/{subject}:
    get:
      operationId: exportSubject
      tags:
        - Subjects
      summary: Export a subject
      description: |-
        The subject's memory, state, sessions and windows, as one streamed JSON document. If the store fails midway the connection is broken, so a document that parses is complete.

        Needs the role `read` or `admin`.
      x-access: read
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: subject
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SubjectExport"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
    delete:
      operationId: eraseSubject
      tags:
        - Subjects
      summary: Erase a subject
      description: |-
        Removes the subject's memory, state, sessions and windows for good. It succeeds where nothing is held, so it can be sent again.

        Needs the role `admin`.
      x-access: admin
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: subject
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      responses:
        "204":
          description: Done.
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /turns/{id}/diff:
    get:
      operationId: diffTurns
      tags:
        - Replay
      summary: Compare two turns
      description: |-
        What changed from a window of `against` to one of this turn, by content.

        Needs the role `read` or `admin`.
      x-access: read
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: id
          in: path
          required: true
          description: The turn's id.
          schema:
            type: string
            minLength: 1
        - name: against
          in: query
          required: true
          description: The turn to take as before. It may be this one.
          schema:
            type: string
            minLength: 1
        - name: step
          in: query
          required: false
          description: Which window of this turn. The opening, 0, unless given.
          schema:
            type: integer
            minimum: 0
        - name: againstStep
          in: query
          required: false
          description: Which window of `against`. The opening unless given.
          schema:
            type: integer
            minimum: 0
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TurnDiff"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /turns/{id}/replay:
    post:
      operationId: replayTurn
      tags:
        - Replay
      summary: Assemble one turn again
      description: |-
        Its opening window under another budget or definition, from the clock, memory, state and history that it saw. Nothing is recorded.

        Needs the role `read` or `admin`.
      x-access: read
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - ambient-invalid
        - definition-invalid
        - state-invalid
        - render-failed
        - window-overflow
        - format-unsupported
        - overloaded
        - store-unavailable
      parameters:
        - name: id
          in: path
          required: true
          description: The turn's id.
          schema:
            type: string
            minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/TurnReplayRequest"
            example:
              budget:
                contextTokens: 8000
                outputTokens: 1000
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ReplayedTurn"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "422":
          $ref: "#/components/responses/Refused422"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/replays:
    post:
      operationId: replayTurns
      tags:
        - Replay
      summary: Replay recorded turns under a candidate
      description: |-
        Assembles a page of turns again, newest first, each from what it saw then, and reports what would change. The counts are of this page. No model is called and nothing is recorded.

        Needs the role `read` or `admin`.
      x-access: read
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - definition-invalid
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ReplayRequest"
            example:
              version: draft
              limit: 100
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ReplayReport"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "422":
          $ref: "#/components/responses/Refused422"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /tokens:
    post:
      operationId: countTokens
      tags:
        - Tokens
      summary: Count a provider's body
      description: |-
        Counts any body in a provider's own shape, tools and framing included. Stores nothing.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - format-unsupported
        - overloaded
        - store-unavailable
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/TokensRequest"
            example:
              format: openai-chat
              request:
                model: gpt-4o
                messages:
                  - role: user
                    content: How many tokens is this?
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TokenCount"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "422":
          $ref: "#/components/responses/Refused422"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /turns/{id}/feedback:
    post:
      operationId: addFeedback
      tags:
        - Usage
      summary: Rate a turn
      description: |-
        At any time, finished or not. It replaces the turn's earlier feedback of the same name.

        Needs the role `run` or `admin`.
      x-access: run
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: id
          in: path
          required: true
          description: The turn's id.
          schema:
            type: string
            minLength: 1
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/FeedbackRequest"
            example:
              name: thumbs
              value: 1
      responses:
        "201":
          description: Recorded.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Feedback"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/usage:
    get:
      operationId: readUsage
      tags:
        - Usage
      summary: Total an app's tokens, cost and feedback
      description: |-
        The sum of the turns that are kept. Each counts whole, at the time that it opened.

        Needs the role `read` or `admin`.
      x-access: read
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: groupBy
          in: query
          required: false
          description: "`agent`, `model`, `version`, `day`, `subject`, `session` or `tag:<key>`. `day` unless given."
          schema:
            type: string
            pattern: ^(agent|model|version|day|subject|session|tag:[\s\S]+)$
        - name: agent
          in: query
          required: false
          description: Only this agent's turns.
          schema:
            type: string
            minLength: 1
        - name: model
          in: query
          required: false
          description: Only what `groupBy=model` puts under this model.
          schema:
            type: string
            minLength: 1
        - name: version
          in: query
          required: false
          description: Only the turns of this version or label.
          schema:
            type: string
            minLength: 1
        - name: since
          in: query
          required: false
          description: Turns opened from this time on. RFC 3339.
          schema:
            type: string
            format: date-time
        - name: until
          in: query
          required: false
          description: Turns opened before this time. RFC 3339.
          schema:
            type: string
            format: date-time
        - name: limit
          in: query
          required: false
          description: Groups a page. 1,000 unless given.
          schema:
            type: integer
            minimum: 1
            maximum: 10000
        - name: cursor
          in: query
          required: false
          description: The `nextCursor` of the page before.
          schema:
            type: string
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UsageReport"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /apps/{app}/advice:
    get:
      operationId: readAdvice
      tags:
        - Usage
      summary: Find settings that would save tokens or keep more
      description: |-
        Assembles recent turns again under other settings. No model is called and nothing is recorded.

        Needs the role `read` or `admin`.
      x-access: read
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - overloaded
        - store-unavailable
      parameters:
        - name: app
          in: path
          required: true
          schema:
            type: string
            minLength: 1
        - name: agent
          in: query
          required: false
          description: Only this agent's turns.
          schema:
            type: string
            minLength: 1
        - name: limit
          in: query
          required: false
          description: Recent turns to use. 200 unless given.
          schema:
            type: integer
            minimum: 1
            maximum: 1000
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AdviceList"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /healthz:
    get:
      operationId: getHealth
      tags:
        - Operations
      summary: Check that the process is alive
      description: |-
        The liveness probe. It does not touch the store.

        Needs no key.
      security: []
      x-access: open
      x-defects:
        - request-invalid
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
        "400":
          $ref: "#/components/responses/Refused400"
        default:
          $ref: "#/components/responses/Refused"
  /readyz:
    get:
      operationId: getReadiness
      tags:
        - Operations
      summary: Check that turns can be served
      description: |-
        The readiness probe. It fails while the store cannot be reached, and during shutdown.

        Needs no key.
      security: []
      x-access: open
      x-defects:
        - request-invalid
        - store-unavailable
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
        "400":
          $ref: "#/components/responses/Refused400"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /metrics:
    get:
      operationId: getMetrics
      tags:
        - Operations
      summary: Read metrics
      description: |-
        Latency, defects, tokens, cuts and cache reuse, in Prometheus's text format.

        Needs `MULLION_METRICS_KEY` or `MULLION_ADMIN_KEY`.
      x-access: metrics
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - overloaded
        - store-unavailable
      responses:
        "200":
          description: Done.
          content:
            text/plain:
              schema:
                type: string
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /caller:
    get:
      operationId: getCaller
      tags:
        - Operations
      summary: Check a key
      description: |-
        The role and the app of the key that was sent.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - overloaded
        - store-unavailable
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Caller"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /studio/model:
    get:
      operationId: getStudioModel
      tags:
        - Studio
      summary: Learn whether Studio has a model to ask
      description: |-
        The operator sets one with `--model-url`.

        Needs a key of any role.
      x-access: any
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - overloaded
        - store-unavailable
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StudioModel"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "429":
          $ref: "#/components/responses/Refused429"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
  /studio/model/answers:
    post:
      operationId: askStudioModel
      tags:
        - Studio
      summary: Send a turn's window to the operator's model
      description: |-
        Sends the latest window of a recorded turn to the endpoint that `--model-url` names.

        Needs the role `admin`.
      x-access: admin
      x-defects:
        - request-invalid
        - unauthenticated
        - forbidden
        - not-found
        - too-large
        - format-unsupported
        - overloaded
        - model-unavailable
        - store-unavailable
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ModelQuestion"
            example:
              turn: 0193f1c2-7a10-7c3e-9d41-5b8e2f6a9c07
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ModelAnswer"
        "400":
          $ref: "#/components/responses/Refused400"
        "401":
          $ref: "#/components/responses/Refused401"
        "403":
          $ref: "#/components/responses/Refused403"
        "404":
          $ref: "#/components/responses/Refused404"
        "413":
          $ref: "#/components/responses/Refused413"
        "422":
          $ref: "#/components/responses/Refused422"
        "429":
          $ref: "#/components/responses/Refused429"
        "502":
          $ref: "#/components/responses/Refused502"
        "503":
          $ref: "#/components/responses/Refused503"
        default:
          $ref: "#/components/responses/Refused"
components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: "`MULLION_ADMIN_KEY`, or one from `mullion keys`."
  responses:
    Refused400:
      description: "`request-invalid`: The request is not valid."
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: /docs#request-invalid
            title: The request is not valid
            status: 400
            detail: Mend each of the `issues`.
            defect: request-invalid
    Refused401:
      description: "`unauthenticated`: A valid key is needed."
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: /docs#unauthenticated
            title: A valid key is needed
            status: 401
            detail: "Send `Authorization: Bearer <key>`."
            defect: unauthenticated
    Refused403:
      description: "`forbidden`: The caller may not do this."
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: /docs#forbidden
            title: The caller may not do this
            status: 403
            detail: Use a key for this app, with the role that is named.
            defect: forbidden
    Refused404:
      description: "`not-found`: There is no such thing."
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: /docs#not-found
            title: There is no such thing
            status: 404
            detail: Check the name against `nearest`.
            defect: not-found
    Refused409:
      description: "`conflict`: The request conflicts with what is stored."
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: /docs#conflict
            title: The request conflicts with what is stored
            status: 409
            detail: Read what is stored, then decide again.
            defect: conflict
    Refused413:
      description: "`too-large`: A limit was passed."
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: /docs#too-large
            title: A limit was passed
            status: 413
            detail: Send less, or raise the `limit` that is named.
            defect: too-large
    Refused422:
      description: "`ambient-invalid`: The scope does not match the ambient schema. `definition-invalid`: The definition is not valid. `state-invalid`: A state value does not match its schema. `deliverable-invalid`: The deliverable is not valid. `render-failed`: A template could not be rendered. `window-overflow`: The required parts do not fit. `format-unsupported`: The format cannot carry this."
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: /docs#format-unsupported
            title: The format cannot carry this
            status: 422
            detail: Leave out the part named, or change format.
            defect: format-unsupported
    Refused429:
      description: "`overloaded`: The service cannot take this now."
      headers:
        Retry-After:
          description: Seconds to wait.
          schema:
            type: integer
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: /docs#overloaded
            title: The service cannot take this now
            status: 429
            detail: Try again after `Retry-After`.
            defect: overloaded
    Refused502:
      description: "`model-unavailable`: The model did not answer."
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: /docs#model-unavailable
            title: The model did not answer
            status: 502
            detail: Check the upstream's URL and key.
            defect: model-unavailable
    Refused503:
      description: "`store-unavailable`: The store cannot be used now."
      headers:
        Retry-After:
          description: Seconds to wait.
          schema:
            type: integer
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: /docs#store-unavailable
            title: The store cannot be used now
            status: 503
            detail: Retry with the same `Idempotency-Key`.
            defect: store-unavailable
    Refused:
      description: Any other error.
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
  schemas:
    Advice:
      type: object
      properties:
        code:
          type: string
          description: "`cache-layout`, `cache-broken`, `tools-unused`, `folding` or `often-cut`. More may be added."
        agent:
          nullable: true
          type: string
        message:
          type: string
          description: What was found, and the setting to change.
        savedTokens:
          type: integer
          minimum: 0
          description: "Over `turns`: input that would not be sent, or would come from the cache. For `often-cut`, what would be kept."
        savedUsd:
          description: Over `turns`, where the model has a price.
          type: number
        turns:
          type: integer
          description: The agent's recent turns on which this was worked out.
        names:
          description: The sections or tools concerned.
          type: array
          items:
            type: string
      required:
        - code
        - agent
        - message
        - savedTokens
        - turns
    AdviceList:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Advice"
          description: Largest saving first.
      required:
        - items
    AgentDefinition:
      type: object
      properties:
        description:
          description: For people. No model sees it.
          type: string
        prompt:
          description: Knows `$ARGUMENTS`, `${1}` and `${name}`. Not Liquid.
          type: string
        variables:
          description: The text of each `${name}` in the prompt.
          type: object
          additionalProperties:
            type: string
        skills:
          description: Skill texts.
          type: array
          items:
            type: string
        useSkills:
          description: Named skills, in full.
          type: array
          items:
            type: string
            minLength: 1
        offerSkills:
          description: Named skills, or patterns with `*`, listed by name and description only.
          type: array
          items:
            type: string
            minLength: 1
        tools:
          type: array
          items:
            type: string
            minLength: 1
        offerTools:
          description: Tools, or patterns with `*`, of which each turn loads the likeliest.
          type: array
          items:
            type: string
            minLength: 1
        state:
          type: array
          items:
            type: string
            minLength: 1
        format:
          description: "Asks for `request`: a provider's ready body, or a list of messages."
          type: string
          enum:
            - openai-chat
            - openai-responses
            - anthropic
            - gemini
            - bedrock
            - messages
        model:
          description: Sets the window's size and how tokens are counted.
          type: string
          minLength: 1
        budget:
          $ref: "#/components/schemas/Budget"
        layout:
          description: "`cache` keeps the start of the prompt the same from turn to turn."
          type: string
          enum:
            - system
            - cache
        conversation:
          description: Whether past messages join the system text, as a transcript, or stay messages.
          type: string
          enum:
            - system
            - messages
        memoryWindow:
          description: At most this many past messages.
          type: integer
          minimum: 0
        toolChoice:
          $ref: "#/components/schemas/ToolChoice"
        providerTools:
          $ref: "#/components/schemas/ProviderTools"
        parameters:
          $ref: "#/components/schemas/BodyParameters"
        cacheTtl:
          description: How long a cache mark lasts, where there is a choice.
          type: string
          enum:
            - 5m
            - 1h
        folding:
          $ref: "#/components/schemas/Folding"
        builtins:
          description: Tools that Mullion answers itself, at the step that brings a call with no result.
          type: array
          items:
            type: string
            enum:
              - read_result
              - read_skill
              - search_history
              - find_tools
        summarise:
          $ref: "#/components/schemas/Summarise"
        recallFrom:
          description: "Whose messages are recalled and searched: all of the subject's sessions unless given."
          type: string
          enum:
            - subject
            - session
        embeddings:
          $ref: "#/components/schemas/Embeddings"
        upstream:
          description: Where the gateway sends this agent's calls, in place of the format's usual one.
          type: string
          minLength: 1
      additionalProperties: false
    AmbientDefinition:
      type: object
      properties:
        scope:
          description: The JSON Schema that the scope of each root turn must meet.
          type: object
          additionalProperties: {}
        private:
          description: Fields, or dotted paths, that templates see only as true or false.
          type: array
          items:
            type: string
            minLength: 1
        sectionsFrom:
          description: The marker of a TypeScript function. Its sections come before `sections`.
          type: string
        sections:
          type: array
          items:
            $ref: "#/components/schemas/AmbientSectionDefinition"
      additionalProperties: false
    AmbientSectionDefinition:
      type: object
      properties:
        id:
          type: string
          minLength: 1
          description: The section becomes `sys.<id>`.
        text:
          type: string
          description: Liquid that sees `scope`.
        budgetTokens:
          description: The most that it may take. 64 unless given.
          type: integer
          minimum: 1
        overflow:
          description: Whether longer text is cut, as it is unless given, or the turn is refused.
          type: string
          enum:
            - cut
            - refuse
      required:
        - id
        - text
      additionalProperties: false
    App:
      type: object
      properties:
        app:
          type: string
        version:
          type: string
        labels:
          type: object
          additionalProperties:
            type: string
          description: The version that each of the app's labels names.
        definition:
          type: object
          additionalProperties: {}
          description: Can be edited and registered again.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
        createdAt:
          type: string
          format: date-time
          description: When this version was first registered.
        served:
          description: True where this server loads the app from a folder, and will again at its next start.
          type: boolean
      required:
        - app
        - version
        - labels
        - definition
        - warnings
        - createdAt
      description: One version of an app.
    AppItem:
      type: object
      properties:
        app:
          type: string
        labels:
          type: object
          additionalProperties:
            type: string
          description: The version that each of the app's labels names.
      required:
        - app
        - labels
    AppPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/AppItem"
        nextCursor:
          nullable: true
          description: Null on the last page.
          type: string
      required:
        - items
        - nextCursor
    AppendRequest:
      type: object
      properties:
        messages:
          type: array
          items:
            $ref: "#/components/schemas/Message"
        providerMessages:
          $ref: "#/components/schemas/ProviderMessages"
        subject:
          description: Whom the session belongs to. It must be the same on every call.
          type: string
          minLength: 1
      additionalProperties: false
    Appended:
      type: object
      properties:
        appended:
          type: integer
          description: Messages added to the session.
        lastSeq:
          type: integer
          description: The `seq` of the last of them.
      required:
        - appended
        - lastSeq
    Attachment:
      type: object
      properties:
        kind:
          type: string
          enum:
            - image
            - file
        mediaType:
          type: string
        data:
          description: The content, in base64.
          type: string
        url:
          description: Passed on and never fetched.
          type: string
        fileId:
          description: An upload that `provider` holds.
          type: string
        provider:
          description: The format whose provider holds `fileId`.
          type: string
        name:
          type: string
        detail:
          description: How closely the model should look, where it can be told.
          type: string
        tokens:
          description: What it costs, where you know better than the estimate.
          type: integer
          minimum: 0
      required:
        - kind
      description: An image or a file.
    AttachmentChange:
      type: object
      properties:
        change:
          type: string
          enum:
            - added
            - removed
            - changed
            - unchanged
        description:
          type: string
          description: Its kind, name and type, and its address or a hash of its content.
      required:
        - change
        - description
    BodyParameters:
      type: object
      properties:
        openai-chat:
          type: object
          additionalProperties: {}
        openai-responses:
          type: object
          additionalProperties: {}
        anthropic:
          type: object
          additionalProperties: {}
        gemini:
          type: object
          additionalProperties: {}
        bedrock:
          type: object
          additionalProperties: {}
      additionalProperties: false
      description: "By format: fields that are merged into the body."
    BodyRules:
      type: object
      properties:
        maxOutputTokens:
          type: integer
          minimum: 1
          description: The largest output cap that it takes.
        reasons:
          type: boolean
          description: It thinks before it answers, out of the same output cap.
        outputField:
          type: string
          enum:
            - max_completion_tokens
            - max_tokens
          description: Chat's field for the output cap.
        hostCutsWindow:
          type: boolean
          description: Its host silently cuts a prompt to a window of its own.
        order:
          type: string
          enum:
            - free
            - user-at-ends
            - reply-after-results
            - alternating
          description: "Each adds to the one before: the user opens and ends; no user message follows results; no role repeats."
        prefill:
          type: boolean
          description: A window may end on the assistant, whose message the model goes on with.
        systemText:
          type: boolean
          description: It takes system text. If not, a user message carries it.
        systemMessages:
          type: boolean
          description: It takes system messages in mid-conversation.
        speakerNames:
          type: boolean
          description: Chat messages may have a `name`.
        blankText:
          type: boolean
          description: A message may be blank.
        shortCallIds:
          type: boolean
          description: A call's id is exactly nine letters and digits.
        resultStatus:
          type: boolean
          description: A Bedrock result can be flagged as failed.
        mediaInResults:
          type: boolean
          description: A result may hold images and files.
        mistralParts:
          type: boolean
          description: Chat content may hold Mistral's `thinking` and `document_url` parts.
        thinkingBound:
          type: boolean
          description: Its thinking is valid only while nothing before it changes.
        unsignedReasoning:
          type: boolean
          description: Bedrock takes back reasoning that has no signature.
        callSignatures:
          type: boolean
          description: The current turn's calls need Gemini's thought signatures.
        needsReasoning:
          type: boolean
          description: With tools, each assistant message in Chat needs `reasoning_content`.
        pastReasoningFields:
          maxItems: 16
          type: array
          items:
            type: string
            minLength: 1
          description: Chat's reasoning fields that go back in later turns.
        cacheMarks:
          type: boolean
          description: It caches at marks.
        cacheField:
          type: string
          enum:
            - cache_control
            - prompt_cache_breakpoint
          description: The mark, in OpenAI's formats.
        marksOnlyText:
          type: boolean
          description: A Bedrock `cachePoint` may follow only text.
        cacheTtl:
          type: boolean
          description: A mark can say how long the cache lasts.
        minCachedTokens:
          type: integer
          minimum: 0
          description: A shorter prompt is not cached.
        strictTools:
          type: string
          enum:
            - none
            - openai
            - claude
          description: Whose strict mode it has.
        forcedCalls:
          type: boolean
          description: It can be made to call a tool.
        reasonsWithTools:
          type: boolean
          description: 'If not, Chat sends `reasoning_effort: "none"` with tools.'
        unicodePatterns:
          type: boolean
          description: A schema's `pattern` may use `\p{…}`.
        anyPropertyName:
          type: boolean
          description: If not, a property's name is up to 64 letters, digits, `_`, `.` and `-`.
        maxTools:
          type: integer
          minimum: 0
          description: Tools in a request.
        maxCalls:
          type: integer
          minimum: 1
          description: Calls in one message.
        maxImages:
          type: integer
          minimum: 0
          description: Images in a request.
        maxDocuments:
          type: integer
          minimum: 0
          description: Documents in a request.
        maxVideos:
          type: integer
          minimum: 0
          description: Videos in a request.
        maxBodyBytes:
          type: integer
          minimum: 0
          description: Bytes of a request.
        maxImageBytes:
          type: integer
          minimum: 0
          description: Bytes of one image, before base64.
        maxDocumentBytes:
          type: integer
          minimum: 0
          description: Bytes of one document, before base64.
        maxImageSide:
          type: integer
          minimum: 0
          description: Pixels on an image's longer side.
        manyImages:
          $ref: "#/components/schemas/ManyImages"
      additionalProperties: false
      description: What a model's bodies may hold. Each replaces the built-in rule.
    Budget:
      type: object
      properties:
        contextTokens:
          description: The model's window unless given, else 128,000.
          type: integer
          minimum: 1
        outputTokens:
          description: Kept free for the answer. 4,096 unless given, or 16,000 for a model that reasons.
          type: integer
          minimum: 0
        reserveTokens:
          description: Left free when the turn opens, for the tool loop.
          type: integer
          minimum: 0
        memoryTokens:
          description: The budget of the `memory` section. 1,024 unless given.
          type: integer
          minimum: 0
        summaryTokens:
          description: The budget of the `summary` section. 1,024 unless given.
          type: integer
          minimum: 0
        recallTokens:
          description: The budget of the `recall` section. 0, for none, unless given.
          type: integer
          minimum: 0
        toolTokens:
          description: For the offered tools that are loaded. 4,000 unless given.
          type: integer
          minimum: 0
        skillTokens:
          description: For the catalogue of offered skills. All are listed unless given.
          type: integer
          minimum: 0
      additionalProperties: false
    CacheReceipt:
      type: object
      properties:
        reusedTokens:
          type: integer
          minimum: 0
          description: Tokens that repeat the start of the session's previous window.
        brokenBy:
          nullable: true
          description: "What ended the run: a section's id, or `tools`, `model`, `eviction`, `folding` or `conversation`."
          type: string
      required:
        - reusedTokens
        - brokenBy
    Caller:
      type: object
      properties:
        role:
          type: string
          enum:
            - run
            - read
            - admin
        app:
          description: The one app that the key is for. Absent where it is for all.
          type: string
        keyId:
          description: Absent for `MULLION_ADMIN_KEY`, and where no key is asked for.
          type: string
      required:
        - role
      description: What the key that was sent may do.
    CatalogueReceipt:
      type: object
      properties:
        total:
          type: integer
          description: Offered tools that the scope allows.
        loaded:
          type: array
          items:
            type: string
          description: Those in the window, best first.
        changed:
          description: True where they differ from those that the turn or the session held.
          type: boolean
      required:
        - total
        - loaded
    ComparedTurn:
      type: object
      properties:
        id:
          type: string
        version:
          type: string
        step:
          type: integer
          description: The window that was compared; 0 is the opening.
        inputTokens:
          type: integer
          minimum: 0
      required:
        - id
        - version
        - step
        - inputTokens
    Defaults:
      type: object
      properties:
        format:
          description: "Asks for `request`: a provider's ready body, or a list of messages."
          type: string
          enum:
            - openai-chat
            - openai-responses
            - anthropic
            - gemini
            - bedrock
            - messages
        model:
          description: Sets the window's size and how tokens are counted.
          type: string
          minLength: 1
        budget:
          $ref: "#/components/schemas/Budget"
        layout:
          description: "`cache` keeps the start of the prompt the same from turn to turn."
          type: string
          enum:
            - system
            - cache
        conversation:
          description: Whether past messages join the system text, as a transcript, or stay messages.
          type: string
          enum:
            - system
            - messages
        memoryWindow:
          description: At most this many past messages.
          type: integer
          minimum: 0
        toolChoice:
          $ref: "#/components/schemas/ToolChoice"
        providerTools:
          $ref: "#/components/schemas/ProviderTools"
        parameters:
          $ref: "#/components/schemas/BodyParameters"
        cacheTtl:
          description: How long a cache mark lasts, where there is a choice.
          type: string
          enum:
            - 5m
            - 1h
        folding:
          $ref: "#/components/schemas/Folding"
        builtins:
          description: Tools that Mullion answers itself, at the step that brings a call with no result.
          type: array
          items:
            type: string
            enum:
              - read_result
              - read_skill
              - search_history
              - find_tools
        summarise:
          $ref: "#/components/schemas/Summarise"
        recallFrom:
          description: "Whose messages are recalled and searched: all of the subject's sessions unless given."
          type: string
          enum:
            - subject
            - session
        embeddings:
          $ref: "#/components/schemas/Embeddings"
        upstream:
          description: Where the gateway sends this agent's calls, in place of the format's usual one.
          type: string
          minLength: 1
      additionalProperties: false
      description: For every turn. An agent, then a request, can override each.
    Definition:
      type: object
      properties:
        ambient:
          $ref: "#/components/schemas/AmbientDefinition"
        state:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/StateDefinition"
        tools:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/ToolDefinition"
        skills:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/SkillDefinition"
        workspace:
          $ref: "#/components/schemas/WorkspaceDefinition"
        defaults:
          $ref: "#/components/schemas/Defaults"
        agents:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/AgentDefinition"
        models:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/ModelRow"
          description: Models by name. A name that ends in `*` stands for all that start so.
      additionalProperties: false
      description: All that an app declares.
    Deliverable:
      type: object
      properties:
        description:
          type: string
        schema:
          type: object
          additionalProperties: {}
          description: The JSON Schema of the result.
      required:
        - description
        - schema
      additionalProperties: false
      description: Adds delivery instructions and the tool `submit_deliverable`.
    Document:
      type: object
      properties:
        title:
          type: string
        text:
          type: string
      required:
        - text
      additionalProperties: false
    Edit:
      type: object
      properties:
        op:
          type: string
          enum:
            - keep
            - add
            - remove
        text:
          type: string
      required:
        - op
        - text
      description: A run of words. All but `add` spell the old text; all but `remove`, the new.
    Embeddings:
      type: object
      properties:
        upstream:
          type: string
          minLength: 1
        model:
          type: string
          minLength: 1
      required:
        - upstream
        - model
      additionalProperties: false
      description: An OpenAI-compatible `/embeddings` endpoint, to rank by meaning too.
    ExportedSession:
      type: object
      properties:
        session:
          type: string
        title:
          type: string
        summary:
          $ref: "#/components/schemas/Summary"
        messages:
          type: array
          items:
            $ref: "#/components/schemas/SessionMessage"
        replaced:
          description: The messages that edits took out of the conversation, in the order of the edits.
          type: array
          items:
            $ref: "#/components/schemas/ReplacedMessage"
      required:
        - session
        - messages
    Feedback:
      type: object
      properties:
        name:
          type: string
        value:
          type: number
        comment:
          type: string
        createdAt:
          type: string
          format: date-time
      required:
        - name
        - value
        - createdAt
    FeedbackRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          description: What is rated, such as `thumbs`. It replaces the turn's earlier feedback of this name.
        value:
          type: number
          minimum: -1000000
          maximum: 1000000
        comment:
          type: string
          maxLength: 10000
      required:
        - name
        - value
      additionalProperties: false
    FeedbackTotal:
      type: object
      properties:
        count:
          type: integer
        mean:
          type: number
      required:
        - count
        - mean
    Finish:
      type: object
      properties:
        finishedAt:
          type: string
          format: date-time
        appended:
          type: integer
          description: Messages added to the stored session.
        lastSeq:
          description: The `seq` of the last of them.
          type: integer
        deliverable:
          description: The checked result.
        messages:
          type: array
          items:
            $ref: "#/components/schemas/Message"
        usage:
          $ref: "#/components/schemas/Usage"
      required:
        - finishedAt
        - appended
        - messages
    FinishRequest:
      type: object
      properties:
        messages:
          type: array
          items:
            $ref: "#/components/schemas/Message"
        providerMessages:
          $ref: "#/components/schemas/ProviderMessages"
        usage:
          $ref: "#/components/schemas/Usage"
        deliverable:
          description: The result. Unless given, the arguments of the last `submit_deliverable` call.
        ifUnchanged:
          description: A conflict if the session changed since the turn opened.
          type: boolean
      additionalProperties: false
    Finished:
      type: object
      properties:
        id:
          type: string
        finishedAt:
          type: string
          format: date-time
        appended:
          type: integer
          description: Messages added to the stored session.
        lastSeq:
          description: The `seq` of the last of them.
          type: integer
        deliverable:
          description: The checked result.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
      required:
        - id
        - finishedAt
        - appended
    Folding:
      type: object
      properties:
        keepCalls:
          description: The newest calls, which stay whole. 5 unless given.
          type: integer
          minimum: 0
        afterTokens:
          description: A batch is folded once it saves this much. 16,000 unless given.
          type: integer
          minimum: 0
      additionalProperties: false
      description: Replaces the results and long arguments of older calls with stubs.
    FoldingReceipt:
      type: object
      properties:
        calls:
          type: integer
          description: Calls in the window whose result or arguments are stubs.
        savedTokens:
          type: integer
          minimum: 0
          description: What the window would cost more with those whole.
      required:
        - calls
        - savedTokens
    ForkRequest:
      type: object
      properties:
        session:
          type: string
          minLength: 1
          description: The new session's name.
        throughSeq:
          description: The last message to start it with. All unless given.
          type: integer
          minimum: 0
      required:
        - session
      additionalProperties: false
    Health:
      type: object
      properties:
        status:
          type: string
          description: "`ok`."
      required:
        - status
    HistoryChange:
      type: object
      properties:
        changed:
          type: boolean
          description: Whether the window holds other past messages, or shows them another way.
        tokenDelta:
          type: integer
          description: After, less before.
        before:
          $ref: "#/components/schemas/HistoryReceipt"
        after:
          $ref: "#/components/schemas/HistoryReceipt"
      required:
        - changed
        - tokenDelta
        - before
        - after
    HistoryReceipt:
      type: object
      properties:
        kept:
          type: integer
          description: Past messages in the window.
        dropped:
          type: integer
          description: Past messages that fell out and that no summary covers.
        summarised:
          description: Past messages that the summary stands in for.
          type: integer
        droppedRange:
          $ref: "#/components/schemas/SeqRange"
        reason:
          type: string
          description: "`section-budget`, `window-limit`, `memory-window`, `eviction` or `state-invalid`. More may be added."
        pendingThroughSeq:
          description: "In the cache layout: how far a newer summary reaches that waits for the next eviction."
          type: integer
      required:
        - kept
        - dropped
    Issue:
      type: object
      properties:
        path:
          type: string
          description: A JSON Pointer into the request.
        message:
          type: string
      required:
        - path
        - message
    Label:
      type: object
      properties:
        app:
          type: string
        label:
          type: string
        version:
          type: string
      required:
        - app
        - label
        - version
    LabelRequest:
      type: object
      properties:
        version:
          type: string
          minLength: 1
          description: A version, or another label whose version to take.
        basedOn:
          description: A version. A conflict unless the label still points at it.
          type: string
          minLength: 1
      required:
        - version
      additionalProperties: false
    ManyImages:
      type: object
      properties:
        over:
          type: integer
          minimum: 0
        maxSide:
          type: integer
          minimum: 0
      required:
        - over
        - maxSide
      additionalProperties: false
      description: In a request of more than `over` images, none may be larger than `maxSide`.
    Margin:
      description: "`maxInputTokens` is `inputTokens` times `ratio`, plus `tokens`."
      type: object
      properties:
        ratio:
          type: number
          minimum: 1
          maximum: 4
        tokens:
          type: integer
          minimum: 0
          maximum: 100000
      additionalProperties: false
    MemoryEntry:
      type: object
      properties:
        id:
          type: string
        text:
          type: string
        pinned:
          type: boolean
        createdAt:
          type: string
          format: date-time
        updatedAt:
          type: string
          format: date-time
      required:
        - id
        - text
        - pinned
        - createdAt
        - updatedAt
      description: One thing remembered about a subject.
    MemoryPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/MemoryEntry"
        nextCursor:
          nullable: true
          description: Null on the last page.
          type: string
      required:
        - items
        - nextCursor
    MemoryRequest:
      type: object
      properties:
        text:
          type: string
          minLength: 1
        pinned:
          description: "Pinned entries are kept first. Unless given: false for a new entry, unchanged in an edit."
          type: boolean
      required:
        - text
      additionalProperties: false
    Message:
      type: object
      properties:
        role:
          type: string
          enum:
            - user
            - assistant
            - tool
        content:
          description: Empty unless given.
          type: string
        name:
          description: The speaker's name, or the tool's.
          type: string
        toolCalls:
          description: On an assistant message.
          type: array
          items:
            $ref: "#/components/schemas/ToolCall"
        toolCallId:
          description: "On a tool message: the call that it answers."
          type: string
        isError:
          description: "On a tool message: the tool failed."
          type: boolean
        attachments:
          type: array
          items:
            $ref: "#/components/schemas/Attachment"
        reasoning:
          $ref: "#/components/schemas/Reasoning"
        createdAt:
          description: When it was said. One that is stored without it gets the time of storing.
          type: string
          format: date-time
        turn:
          description: "On a stored message: the turn that added it. Ignored when sent."
          type: string
        seq:
          description: Ignored, so that a stored message can be sent back.
          type: integer
      required:
        - role
    MessageChange:
      type: object
      properties:
        part:
          type: string
          enum:
            - history
            - loop
          description: Before the brief, or after it.
        change:
          type: string
          enum:
            - added
            - removed
            - changed
            - unchanged
        role:
          type: string
        position:
          type: integer
          description: From 1, in that part of the later window; of the earlier where it was removed.
        edits:
          type: array
          items:
            $ref: "#/components/schemas/Edit"
          description: Its text, then a line for each of its attachments and calls.
      required:
        - part
        - change
        - role
        - position
        - edits
    MessagePage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/SessionMessage"
        nextCursor:
          nullable: true
          description: Null on the last page.
          type: string
      required:
        - items
        - nextCursor
    ModelAnswer:
      type: object
      properties:
        step:
          type: integer
          description: The step whose window was sent; 0 is the opening.
        content:
          type: string
        toolCalls:
          type: array
          items:
            $ref: "#/components/schemas/ToolCall"
        message:
          type: object
          additionalProperties: {}
          description: As the endpoint wrote it, to send on in `providerMessages`.
        finishReason:
          description: Why the model stopped, such as `length`.
          type: string
        usage:
          $ref: "#/components/schemas/Usage"
      required:
        - step
        - content
        - toolCalls
        - message
      description: What the model said. It is recorded, and given again for the same window.
    ModelCall:
      type: object
      properties:
        step:
          type: integer
          description: The step whose window was sent; 0 is the opening.
        ending:
          type: string
          description: "`complete`, `refused`, `failed`, `unreachable`, `stalled`, `broken`, `unreadable`, `client-left` or `shutdown`. More may be added."
        status:
          description: The upstream's, where it answered.
          type: integer
        finishReason:
          description: Why the model stopped, in its provider's words.
          type: string
        detail:
          description: What went wrong, or the start of the upstream's error.
          type: string
        messages:
          type: array
          items:
            $ref: "#/components/schemas/Message"
          description: The reply, as far as it came.
        usage:
          $ref: "#/components/schemas/Usage"
        startedAt:
          type: string
          format: date-time
        ms:
          type: integer
          description: From then to its end.
      required:
        - step
        - ending
        - messages
        - startedAt
        - ms
      description: One sending of a window to a model, by the gateway or by Studio.
    ModelPrices:
      type: object
      properties:
        input:
          type: number
          minimum: 0
          maximum: 100000
        output:
          type: number
          minimum: 0
          maximum: 100000
        cacheRead:
          description: As `input` unless given.
          type: number
          minimum: 0
          maximum: 100000
        cacheWrite:
          description: As `input` unless given.
          type: number
          minimum: 0
          maximum: 100000
      required:
        - input
        - output
      additionalProperties: false
      description: US dollars for a million tokens.
    ModelQuestion:
      type: object
      properties:
        turn:
          type: string
          minLength: 1
          description: A recorded turn. Its latest window must be in `openai-chat` format.
      required:
        - turn
      additionalProperties: false
    ModelRow:
      type: object
      properties:
        like:
          description: A built-in model to start from, such as `claude-sonnet-4-5`.
          type: string
          minLength: 1
        format:
          description: What it is counted in when a turn asks for no format.
          type: string
          enum:
            - openai-chat
            - openai-responses
            - anthropic
            - gemini
            - bedrock
        contextTokens:
          description: Its window.
          type: integer
          minimum: 1
        tokenizer:
          type: string
          enum:
            - o200k_base
            - cl100k_base
        textRatio:
          description: Its tokens for each one of `tokenizer`.
          type: number
          minimum: 0.25
          maximum: 8
        margin:
          $ref: "#/components/schemas/Margin"
        prices:
          $ref: "#/components/schemas/ModelPrices"
        traits:
          description: "For Gemini and Bedrock: switches these four rules of `body` on, and those not listed off."
          type: array
          items:
            type: string
            enum:
              - cache-marks
              - call-signatures
              - result-status
              - media-in-results
        body:
          $ref: "#/components/schemas/BodyRules"
      additionalProperties: false
    NamedSkill:
      type: object
      properties:
        name:
          type: string
        description:
          type: string
        instructions:
          type: string
        version:
          type: string
      required:
        - name
        - description
        - instructions
        - version
      description: A named skill in full, and the version that it was read from.
    Part:
      type: object
      properties:
        id:
          type: string
        tokens:
          type: integer
          minimum: 0
      required:
        - id
        - tokens
    Problem:
      type: object
      properties:
        type:
          type: string
        title:
          type: string
        status:
          type: integer
        detail:
          type: string
          description: What went wrong, and what to do.
        defect:
          type: string
          description: The kind of refusal, such as `ambient-invalid`. More may be added.
        issues:
          type: array
          items:
            $ref: "#/components/schemas/Issue"
        neededTokens:
          description: "For `window-overflow`: what the required parts need."
          type: integer
          minimum: 0
        limitTokens:
          description: "For `window-overflow`: what they may use."
          type: integer
        largest:
          description: "For `window-overflow`: the largest parts."
          type: array
          items:
            $ref: "#/components/schemas/Part"
        nearest:
          description: "For `not-found`: the nearest names."
          type: array
          items:
            type: string
        limit:
          description: The name of the limit that was passed.
          type: string
      required:
        - type
        - title
        - status
        - detail
        - defect
      description: A defect, as an RFC 9457 problem document.
    ProviderMessages:
      type: object
      properties:
        format:
          type: string
          enum:
            - openai-chat
            - openai-responses
            - anthropic
            - gemini
            - bedrock
        messages:
          type: array
          items:
            type: object
            additionalProperties: {}
      required:
        - format
        - messages
      additionalProperties: false
      description: Messages in a provider's own shape, as its SDK gives them.
    ProviderTools:
      type: object
      properties:
        openai-chat:
          maxItems: 512
          type: array
          items:
            type: object
            additionalProperties: {}
        openai-responses:
          maxItems: 512
          type: array
          items:
            type: object
            additionalProperties: {}
        anthropic:
          maxItems: 512
          type: array
          items:
            type: object
            additionalProperties: {}
        gemini:
          maxItems: 512
          type: array
          items:
            type: object
            additionalProperties: {}
        bedrock:
          maxItems: 512
          type: array
          items:
            type: object
            additionalProperties: {}
      additionalProperties: false
      description: "By format: the provider's own tools, sent as written."
    Rating:
      type: object
      properties:
        name:
          type: string
        value:
          type: number
      required:
        - name
        - value
    Reasoning:
      type: object
      properties:
        provider:
          type: string
          minLength: 1
          description: The format whose provider made it. No other is sent it.
        blocks:
          type: array
          items:
            type: object
            additionalProperties: {}
      required:
        - provider
      description: Reasoning blocks and signatures. Treat them as opaque.
    Recalled:
      type: object
      properties:
        session:
          type: string
        seq:
          type: integer
        score:
          type: number
      required:
        - session
        - seq
        - score
    Receipt:
      type: object
      properties:
        sections:
          type: array
          items:
            $ref: "#/components/schemas/SectionReceipt"
        inputTokens:
          type: integer
          minimum: 0
          description: The best count of all that is sent, tools and framing included.
        maxInputTokens:
          type: integer
          minimum: 0
          description: The same with the margin of an estimate. This is what must fit.
        limitTokens:
          type: integer
          minimum: 0
          description: "`contextTokens` less `outputTokens`."
        reserveTokens:
          description: "At an opening: what was left free for the tool loop, if any."
          type: integer
          minimum: 0
        spend:
          $ref: "#/components/schemas/Spend"
        calibration:
          type: number
          description: The factor learnt from reported usage that the counts include.
        history:
          $ref: "#/components/schemas/HistoryReceipt"
        recall:
          description: "With `budget.recallTokens`: the messages in the `recall` section, the best first."
          type: array
          items:
            $ref: "#/components/schemas/Recalled"
        folding:
          $ref: "#/components/schemas/FoldingReceipt"
        catalogue:
          $ref: "#/components/schemas/CatalogueReceipt"
        skills:
          $ref: "#/components/schemas/SkillsReceipt"
        cache:
          $ref: "#/components/schemas/CacheReceipt"
        repairs:
          type: array
          items:
            $ref: "#/components/schemas/Repair"
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
      required:
        - sections
        - inputTokens
        - maxInputTokens
        - limitTokens
        - spend
        - calibration
        - history
        - cache
        - repairs
        - warnings
      description: What the window holds, and all that was cut or changed to make it.
    RecordedTurn:
      type: object
      properties:
        id:
          type: string
        app:
          type: string
        version:
          type: string
        agent:
          nullable: true
          type: string
        step:
          description: From 1. Absent at the opening.
          type: integer
        format:
          type: string
        model:
          description: Gemini and Bedrock take it in the URL, not in `request`.
          type: string
        system:
          type: string
        brief:
          type: string
        attachments:
          type: array
          items:
            $ref: "#/components/schemas/Attachment"
        tools:
          type: array
          items:
            $ref: "#/components/schemas/Tool"
        history:
          description: "With no format: the past messages that were kept."
          type: array
          items:
            $ref: "#/components/schemas/Message"
        context:
          description: "In the cache layout: goes just before the brief."
          type: string
        loop:
          description: "At a step, with no provider: the messages after the brief."
          type: array
          items:
            $ref: "#/components/schemas/Message"
        request:
          description: "With a format: send it as it is."
          type: object
          additionalProperties: {}
        requestJson:
          description: "`request` as text, where `rawRequest` asked for it."
          type: string
        receipt:
          $ref: "#/components/schemas/Receipt"
        session:
          type: string
        subject:
          type: string
        parent:
          type: string
        tags:
          type: object
          additionalProperties:
            type: string
        createdAt:
          type: string
          format: date-time
        traceparent:
          type: string
        sections:
          type: array
          items:
            $ref: "#/components/schemas/Section"
        input:
          type: object
          additionalProperties: {}
          description: The request that opened the turn.
        usage:
          $ref: "#/components/schemas/Usage"
        costUsd:
          description: The sum over its priced calls. Absent where it has none.
          type: number
        feedback:
          type: array
          items:
            $ref: "#/components/schemas/Feedback"
        modelCalls:
          description: Those that Mullion made with its windows, oldest first.
          type: array
          items:
            $ref: "#/components/schemas/ModelCall"
        stepCount:
          description: With `steps=none`, in place of `steps`.
          type: integer
        steps:
          description: Absent only with `steps=none`.
          type: array
          items:
            $ref: "#/components/schemas/Step"
        finish:
          $ref: "#/components/schemas/Finish"
      required:
        - id
        - app
        - version
        - agent
        - system
        - tools
        - receipt
        - createdAt
        - sections
        - input
      description: A turn as it was answered, and all that followed.
    Registered:
      type: object
      properties:
        app:
          type: string
        version:
          type: string
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
      required:
        - app
        - version
        - warnings
      description: A definition that was accepted.
    Repair:
      type: object
      properties:
        code:
          type: string
        message:
          type: string
        seq:
          description: The message concerned, by its place in the conversation.
          type: integer
        from:
          description: "For a renamed tool or call id: your name for it."
          type: string
        to:
          description: "For a renamed tool or call id: its name in the window."
          type: string
      required:
        - code
        - message
      description: One way in which the window differs from what was sent or stored.
    ReplacedMessage:
      type: object
      properties:
        seq:
          type: integer
          description: Its place in the session, from 1.
        role:
          type: string
          enum:
            - user
            - assistant
            - tool
        content:
          type: string
        name:
          description: The speaker's name, or the tool's.
          type: string
        toolCalls:
          description: On an assistant message.
          type: array
          items:
            $ref: "#/components/schemas/ToolCall"
        toolCallId:
          description: "On a tool message: the call that it answers."
          type: string
        isError:
          description: "On a tool message: the tool failed."
          type: boolean
        attachments:
          type: array
          items:
            $ref: "#/components/schemas/Attachment"
        reasoning:
          $ref: "#/components/schemas/Reasoning"
        createdAt:
          description: When it was said. One that is stored without it gets the time of storing.
          type: string
          format: date-time
        turn:
          description: "On a stored message: the turn that added it. Ignored when sent."
          type: string
        replacedAt:
          type: string
          format: date-time
      required:
        - seq
        - role
        - content
        - replacedAt
    ReplayItem:
      type: object
      properties:
        id:
          type: string
        agent:
          nullable: true
          type: string
        version:
          type: string
          description: The version that the turn was recorded under.
        createdAt:
          type: string
          format: date-time
        outcome:
          type: string
          enum:
            - unchanged
            - changed
            - refused
        beforeTokens:
          type: integer
          minimum: 0
          description: The opening's `inputTokens` as recorded, or under the baseline.
        afterTokens:
          description: Absent where refused.
          type: integer
          minimum: 0
        tokenDelta:
          type: integer
          description: After, less before.
        totalTokenDelta:
          description: The same over the opening and all steps.
          type: integer
        costDeltaUsd:
          description: The expected change in the cost of all that input, where it has a price.
          type: number
        step:
          description: The first window that differs or is refused, which the fields below describe. 0 is the opening.
          type: integer
        sections:
          type: array
          items:
            $ref: "#/components/schemas/SectionChange"
          description: Only those that differ.
        tools:
          type: array
          items:
            $ref: "#/components/schemas/ToolChange"
          description: Only those that differ.
        history:
          $ref: "#/components/schemas/HistoryChange"
        settings:
          type: array
          items:
            $ref: "#/components/schemas/SettingChange"
        newlyCut:
          type: array
          items:
            type: string
          description: Sections that would now be cut or dropped, or lose more, at any step.
        refusal:
          $ref: "#/components/schemas/ReplayRefusal"
      required:
        - id
        - agent
        - version
        - createdAt
        - outcome
        - beforeTokens
        - sections
        - tools
        - settings
        - newlyCut
      description: One recorded turn under the candidate.
    ReplayRefusal:
      type: object
      properties:
        detail:
          type: string
          description: What went wrong, and what to do.
        defect:
          type: string
          description: The kind of refusal, such as `ambient-invalid`. More may be added.
        issues:
          type: array
          items:
            $ref: "#/components/schemas/Issue"
        neededTokens:
          description: "For `window-overflow`: what the required parts need."
          type: integer
          minimum: 0
        limitTokens:
          description: "For `window-overflow`: what they may use."
          type: integer
        largest:
          description: "For `window-overflow`: the largest parts."
          type: array
          items:
            $ref: "#/components/schemas/Part"
        nearest:
          description: "For `not-found`: the nearest names."
          type: array
          items:
            type: string
        limit:
          description: The name of the limit that was passed.
          type: string
      required:
        - detail
        - defect
      description: The defect that the turn would now meet.
    ReplayReport:
      type: object
      properties:
        version:
          type: string
          description: The candidate's version.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: About the candidate, as registering it would give.
        total:
          type: integer
          description: "Turns on this page: `unchanged`, `changed` and `refused` together."
        unchanged:
          type: integer
        changed:
          type: integer
        refused:
          type: integer
        costDeltaUsd:
          description: The sum over the items that have one.
          type: number
        items:
          type: array
          items:
            $ref: "#/components/schemas/ReplayItem"
        nextCursor:
          nullable: true
          description: Null on the last page.
          type: string
      required:
        - version
        - warnings
        - total
        - unchanged
        - changed
        - refused
        - items
        - nextCursor
      description: A page of recorded turns, assembled again under a candidate.
    ReplayRequest:
      type: object
      properties:
        definition:
          description: A candidate definition. It is checked and not stored.
          type: object
          additionalProperties: {}
        version:
          description: A label or a version, in place of `definition`.
          type: string
          minLength: 1
        baseline:
          description: A label or a version to compare with, in place of each turn's record. What it already changes or refuses is not counted.
          type: string
          minLength: 1
        agent:
          description: Only this agent's turns.
          type: string
          minLength: 1
        since:
          description: Only turns from this time on. RFC 3339.
          type: string
          format: date-time
        limit:
          description: Turns a page, newest first. 50 unless given.
          type: integer
          minimum: 1
          maximum: 1000
        cursor:
          description: The `nextCursor` of the page before.
          type: string
      additionalProperties: false
    ReplayedTurn:
      type: object
      properties:
        id:
          type: string
        app:
          type: string
        version:
          type: string
        agent:
          nullable: true
          type: string
        step:
          description: From 1. Absent at the opening.
          type: integer
        format:
          type: string
        model:
          description: Gemini and Bedrock take it in the URL, not in `request`.
          type: string
        system:
          type: string
        brief:
          type: string
        attachments:
          type: array
          items:
            $ref: "#/components/schemas/Attachment"
        tools:
          type: array
          items:
            $ref: "#/components/schemas/Tool"
        history:
          description: "With no format: the past messages that were kept."
          type: array
          items:
            $ref: "#/components/schemas/Message"
        context:
          description: "In the cache layout: goes just before the brief."
          type: string
        loop:
          description: "At a step, with no provider: the messages after the brief."
          type: array
          items:
            $ref: "#/components/schemas/Message"
        request:
          description: "With a format: send it as it is."
          type: object
          additionalProperties: {}
        requestJson:
          description: "`request` as text, where `rawRequest` asked for it."
          type: string
        receipt:
          $ref: "#/components/schemas/Receipt"
        sections:
          type: array
          items:
            $ref: "#/components/schemas/Section"
        diff:
          $ref: "#/components/schemas/TurnDiff"
      required:
        - id
        - app
        - version
        - agent
        - system
        - tools
        - receipt
        - sections
      description: A recorded turn, assembled again. It is not recorded.
    SearchHit:
      type: object
      properties:
        session:
          type: string
        seq:
          type: integer
        role:
          type: string
          enum:
            - user
            - assistant
            - tool
        name:
          description: The speaker's name, or the tool's.
          type: string
        text:
          type: string
          description: A very long message is given as a passage, and a result through its view.
        createdAt:
          description: Absent for a message from a release that stored no times.
          type: string
          format: date-time
        score:
          type: number
          description: Comparable only within one search.
      required:
        - session
        - seq
        - role
        - text
        - score
    SearchPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/SearchHit"
        nextCursor:
          nullable: true
          description: Null on the last page.
          type: string
      required:
        - items
        - nextCursor
    Section:
      type: object
      properties:
        id:
          type: string
        budgetTokens:
          nullable: true
          description: Null where the section has no cap of its own.
          type: integer
          minimum: 0
        usedTokens:
          type: integer
          minimum: 0
          description: A real token count of its text in the window.
        fit:
          type: string
          enum:
            - kept
            - cut
            - dropped
        reason:
          type: string
          description: "`section-budget`, `window-limit`, `memory-window`, `eviction` or `state-invalid`. More may be added."
        fullTokens:
          description: "Where it was cut or dropped: what all of it would have taken."
          type: integer
          minimum: 0
        keptEntries:
          description: For `memory`.
          type: integer
        droppedEntries:
          description: For `memory`.
          type: integer
        text:
          type: string
      required:
        - id
        - budgetTokens
        - usedTokens
        - fit
        - text
    SectionChange:
      type: object
      properties:
        id:
          type: string
        change:
          type: string
          enum:
            - added
            - removed
            - changed
            - unchanged
        tokenDelta:
          type: integer
          description: After, less before.
        before:
          $ref: "#/components/schemas/SectionReceipt"
        after:
          $ref: "#/components/schemas/SectionReceipt"
        edits:
          description: "In a diff, where the text differs: how, word by word."
          type: array
          items:
            $ref: "#/components/schemas/Edit"
      required:
        - id
        - change
        - tokenDelta
    SectionReceipt:
      type: object
      properties:
        id:
          type: string
        budgetTokens:
          nullable: true
          description: Null where the section has no cap of its own.
          type: integer
          minimum: 0
        usedTokens:
          type: integer
          minimum: 0
          description: A real token count of its text in the window.
        fit:
          type: string
          enum:
            - kept
            - cut
            - dropped
        reason:
          type: string
          description: "`section-budget`, `window-limit`, `memory-window`, `eviction` or `state-invalid`. More may be added."
        fullTokens:
          description: "Where it was cut or dropped: what all of it would have taken."
          type: integer
          minimum: 0
        keptEntries:
          description: For `memory`.
          type: integer
        droppedEntries:
          description: For `memory`.
          type: integer
      required:
        - id
        - budgetTokens
        - usedTokens
        - fit
    SectionTotals:
      type: object
      properties:
        prompt:
          type: integer
          minimum: 0
        skills:
          type: integer
          minimum: 0
        state:
          type: integer
          minimum: 0
        memory:
          type: integer
          minimum: 0
        recall:
          type: integer
          minimum: 0
        documents:
          type: integer
          minimum: 0
        summary:
          type: integer
          minimum: 0
      required:
        - prompt
        - skills
        - state
        - memory
        - recall
        - documents
        - summary
    SeqRange:
      type: object
      properties:
        fromSeq:
          type: integer
        throughSeq:
          type: integer
      required:
        - fromSeq
        - throughSeq
    Session:
      type: object
      properties:
        app:
          type: string
        session:
          type: string
        subject:
          description: Whom it belongs to.
          type: string
        title:
          description: The start of its first brief, until one is set.
          type: string
        lastSeq:
          type: integer
          description: The `seq` of its last message, which is also how many it has.
        updatedAt:
          type: string
          format: date-time
        summary:
          $ref: "#/components/schemas/Summary"
      required:
        - app
        - session
        - lastSeq
        - updatedAt
      description: A stored conversation.
    SessionChange:
      type: object
      properties:
        title:
          type: string
          minLength: 1
          maxLength: 256
      required:
        - title
      additionalProperties: false
    SessionItem:
      type: object
      properties:
        session:
          type: string
        subject:
          description: Whom it belongs to.
          type: string
        title:
          description: The start of its first brief, until one is set.
          type: string
        lastSeq:
          type: integer
          description: The `seq` of its last message, which is also how many it has.
        updatedAt:
          type: string
          format: date-time
      required:
        - session
        - lastSeq
        - updatedAt
    SessionMessage:
      type: object
      properties:
        seq:
          type: integer
          description: Its place in the session, from 1.
        role:
          type: string
          enum:
            - user
            - assistant
            - tool
        content:
          type: string
        name:
          description: The speaker's name, or the tool's.
          type: string
        toolCalls:
          description: On an assistant message.
          type: array
          items:
            $ref: "#/components/schemas/ToolCall"
        toolCallId:
          description: "On a tool message: the call that it answers."
          type: string
        isError:
          description: "On a tool message: the tool failed."
          type: boolean
        attachments:
          type: array
          items:
            $ref: "#/components/schemas/Attachment"
        reasoning:
          $ref: "#/components/schemas/Reasoning"
        createdAt:
          description: When it was said. One that is stored without it gets the time of storing.
          type: string
          format: date-time
        turn:
          description: "On a stored message: the turn that added it. Ignored when sent."
          type: string
      required:
        - seq
        - role
        - content
    SessionPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/SessionItem"
        nextCursor:
          nullable: true
          description: Null on the last page.
          type: string
      required:
        - items
        - nextCursor
    SettingChange:
      type: object
      properties:
        name:
          type: string
          description: "`format`, `model`, `layout`, `limitTokens`, `reserveTokens`, `budget.<section>`, `sectionOrder`, `toolOrder`, `request.<field>`, or `encoding` where nothing else explains a difference."
        before:
          nullable: true
          type: string
        after:
          nullable: true
          type: string
      required:
        - name
        - before
        - after
    SkillDefinition:
      type: object
      properties:
        description:
          description: What a model reads when the skill is offered.
          type: string
        instructions:
          type: string
      required:
        - instructions
      additionalProperties: false
    SkillsReceipt:
      type: object
      properties:
        total:
          type: integer
        listed:
          type: array
          items:
            type: string
          description: Those in `skills.catalog`, best first.
      required:
        - total
        - listed
      description: Present where more skills are offered than fit `budget.skillTokens`.
    Spend:
      type: object
      properties:
        tools:
          type: integer
          minimum: 0
          description: Tool schemas and the request's fixed framing.
        system:
          type: integer
          minimum: 0
        history:
          type: integer
          minimum: 0
          description: Past messages outside the system text.
        context:
          type: integer
          minimum: 0
        turn:
          type: integer
          minimum: 0
          description: The brief, its attachments and the tool loop.
      required:
        - tools
        - system
        - history
        - context
        - turn
      description: "`inputTokens` by part, in the prompt's order, framing included."
    StateDefinition:
      type: object
      properties:
        schema:
          description: The JSON Schema of the block's value.
          type: object
          additionalProperties: {}
        render:
          type: string
          description: Liquid that sees `value` and `scope`.
        budgetTokens:
          description: The most that it may take. 128 unless given.
          type: integer
          minimum: 1
        overflow:
          description: Whether longer text is cut, as it is unless given, or the turn is refused.
          type: string
          enum:
            - cut
            - refuse
      required:
        - render
      additionalProperties: false
    StatePage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/StateValue"
        nextCursor:
          nullable: true
          description: Null on the last page.
          type: string
      required:
        - items
        - nextCursor
    StateRequest:
      type: object
      properties:
        value:
          description: Any JSON value that the block's schema accepts.
      required:
        - value
      additionalProperties: false
    StateValue:
      type: object
      properties:
        block:
          type: string
        value: {}
        updatedAt:
          type: string
          format: date-time
      required:
        - block
        - value
        - updatedAt
      description: A subject's value for one state block.
    Step:
      type: object
      properties:
        id:
          type: string
        app:
          type: string
        version:
          type: string
        agent:
          nullable: true
          type: string
        step:
          type: integer
        format:
          type: string
        model:
          description: Gemini and Bedrock take it in the URL, not in `request`.
          type: string
        system:
          type: string
        brief:
          type: string
        attachments:
          type: array
          items:
            $ref: "#/components/schemas/Attachment"
        tools:
          type: array
          items:
            $ref: "#/components/schemas/Tool"
        history:
          description: "With no format: the past messages that were kept."
          type: array
          items:
            $ref: "#/components/schemas/Message"
        context:
          description: "In the cache layout: goes just before the brief."
          type: string
        loop:
          description: "At a step, with no provider: the messages after the brief."
          type: array
          items:
            $ref: "#/components/schemas/Message"
        request:
          description: "With a format: send it as it is."
          type: object
          additionalProperties: {}
        requestJson:
          description: "`request` as text, where `rawRequest` asked for it."
          type: string
        receipt:
          $ref: "#/components/schemas/Receipt"
        sections:
          description: With their text, where the step is read alone.
          type: array
          items:
            $ref: "#/components/schemas/Section"
        input:
          type: object
          additionalProperties: {}
        createdAt:
          type: string
          format: date-time
        traceparent:
          type: string
      required:
        - id
        - app
        - version
        - agent
        - step
        - system
        - tools
        - receipt
        - input
        - createdAt
      description: A later window of a turn, and the request that led to it.
    StepItem:
      type: object
      properties:
        step:
          type: integer
        createdAt:
          type: string
          format: date-time
        calls:
          type: array
          items:
            type: string
          description: The tools that its messages call.
        receipt:
          $ref: "#/components/schemas/StepReceipt"
      required:
        - step
        - createdAt
        - calls
        - receipt
      description: A step in brief.
    StepPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/StepItem"
        nextCursor:
          nullable: true
          description: Null on the last page.
          type: string
      required:
        - items
        - nextCursor
    StepReceipt:
      type: object
      properties:
        sections:
          type: array
          items:
            $ref: "#/components/schemas/SectionReceipt"
        inputTokens:
          type: integer
          minimum: 0
          description: The best count of all that is sent, tools and framing included.
        maxInputTokens:
          type: integer
          minimum: 0
          description: The same with the margin of an estimate. This is what must fit.
        limitTokens:
          type: integer
          minimum: 0
          description: "`contextTokens` less `outputTokens`."
        reserveTokens:
          description: "At an opening: what was left free for the tool loop, if any."
          type: integer
          minimum: 0
        spend:
          $ref: "#/components/schemas/Spend"
        calibration:
          type: number
          description: The factor learnt from reported usage that the counts include.
        history:
          $ref: "#/components/schemas/HistoryReceipt"
        recall:
          description: "With `budget.recallTokens`: the messages in the `recall` section, the best first."
          type: array
          items:
            $ref: "#/components/schemas/Recalled"
        folding:
          $ref: "#/components/schemas/FoldingReceipt"
        catalogue:
          $ref: "#/components/schemas/CatalogueReceipt"
        skills:
          $ref: "#/components/schemas/SkillsReceipt"
        cache:
          $ref: "#/components/schemas/CacheReceipt"
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
      required:
        - sections
        - inputTokens
        - maxInputTokens
        - limitTokens
        - spend
        - calibration
        - history
        - cache
        - warnings
    StepRequest:
      type: object
      properties:
        messages:
          type: array
          items:
            $ref: "#/components/schemas/Message"
        providerMessages:
          $ref: "#/components/schemas/ProviderMessages"
        afterStep:
          description: A conflict unless this is the latest step; 0 at opening.
          type: integer
          minimum: 0
        usage:
          $ref: "#/components/schemas/Usage"
        format:
          description: "Asks for `request`: a provider's ready body, or a list of messages."
          type: string
          enum:
            - openai-chat
            - openai-responses
            - anthropic
            - gemini
            - bedrock
            - messages
        model:
          description: Sets the window's size and how tokens are counted.
          type: string
          minLength: 1
        toolChoice:
          $ref: "#/components/schemas/ToolChoice"
        rawRequest:
          description: As the step before unless given.
          type: boolean
      additionalProperties: false
    StudioModel:
      type: object
      properties:
        available:
          type: boolean
          description: Whether the server was given `--model-url`.
        name:
          description: The model that is asked. Absent where each turn names its own.
          type: string
      required:
        - available
      description: The endpoint that Studio may ask. Its URL and key are not told.
    SubjectExport:
      type: object
      properties:
        app:
          type: string
        subject:
          type: string
        memory:
          type: array
          items:
            $ref: "#/components/schemas/MemoryEntry"
        state:
          type: array
          items:
            $ref: "#/components/schemas/StateValue"
        sessions:
          type: array
          items:
            $ref: "#/components/schemas/ExportedSession"
        turns:
          type: array
          items:
            $ref: "#/components/schemas/RecordedTurn"
          description: Its windows, newest first.
      required:
        - app
        - subject
        - memory
        - state
        - sessions
        - turns
      description: What is held about a subject.
    SubjectItem:
      type: object
      properties:
        subject:
          type: string
        sessions:
          type: integer
          description: How many it has.
        updatedAt:
          type: string
          format: date-time
      required:
        - subject
        - sessions
        - updatedAt
    SubjectPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/SubjectItem"
        nextCursor:
          nullable: true
          description: Null on the last page.
          type: string
      required:
        - items
        - nextCursor
    Summarise:
      type: object
      properties:
        upstream:
          type: string
          minLength: 1
        format:
          type: string
          enum:
            - openai-chat
            - openai-responses
            - anthropic
            - gemini
            - bedrock
        model:
          type: string
          minLength: 1
        prompt:
          description: What the summary should keep, in place of the usual instructions.
          type: string
      required:
        - upstream
        - format
        - model
      additionalProperties: false
      description: Has the server summarise a stored session in the background.
    Summary:
      type: object
      properties:
        text:
          type: string
        throughSeq:
          type: integer
          minimum: 0
          description: It stands in for the messages up to this one. The first is 1.
      required:
        - text
        - throughSeq
    SummaryAsk:
      type: object
      properties:
        format:
          type: string
          enum:
            - openai-chat
            - openai-responses
            - anthropic
            - gemini
            - bedrock
        model:
          type: string
          minLength: 1
        throughSeq:
          description: How far to reach, if that fits. To the end of what the latest turn dropped unless given.
          type: integer
          minimum: 0
        budget:
          $ref: "#/components/schemas/Budget"
        prompt:
          description: What the summary should keep, in place of the usual instructions.
          type: string
        version:
          description: Whose tools' views apply. `live` unless given.
          type: string
          minLength: 1
      required:
        - format
        - model
      additionalProperties: false
    SummaryChange:
      type: object
      properties:
        text:
          type: string
        throughSeq:
          type: integer
          minimum: 0
          description: It stands in for the messages up to this one. The first is 1.
        basedOn:
          description: From a summary request. A conflict if the summary, or a message that it covered, has changed.
          type: string
      required:
        - text
        - throughSeq
      additionalProperties: false
    SummaryRequest:
      type: object
      properties:
        request:
          type: object
          additionalProperties: {}
          description: The provider's body. The text of its reply is the new summary.
        throughSeq:
          type: integer
          description: The last message that it covers.
        basedOn:
          type: string
          description: Opaque. Send it with the summary.
      required:
        - request
        - throughSeq
        - basedOn
    TokenCount:
      type: object
      properties:
        inputTokens:
          type: integer
          minimum: 0
        maxInputTokens:
          type: integer
          minimum: 0
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
      required:
        - inputTokens
        - maxInputTokens
        - warnings
    TokensRequest:
      type: object
      properties:
        format:
          type: string
          enum:
            - openai-chat
            - openai-responses
            - anthropic
            - gemini
            - bedrock
        model:
          description: The model in `request` unless given.
          type: string
          minLength: 1
        request:
          type: object
          additionalProperties: {}
          description: A body in the provider's own shape.
        app:
          description: Counts with this app's models and calibration.
          type: string
          minLength: 1
      required:
        - format
        - request
      additionalProperties: false
    Tool:
      type: object
      properties:
        name:
          type: string
        description:
          type: string
        inputSchema:
          type: object
          additionalProperties: {}
        strict:
          type: boolean
        builtin:
          description: "Mullion answers it: send its call with no result."
          type: boolean
        written:
          description: "For a tool of the gateway's client: its `format` and `item`."
          type: object
          additionalProperties: {}
      required:
        - name
        - description
        - inputSchema
    ToolCall:
      type: object
      properties:
        id:
          type: string
        name:
          type: string
          minLength: 1
        arguments:
          type: string
          description: The text that the model wrote, even where it is broken JSON.
      required:
        - id
        - name
        - arguments
    ToolChange:
      type: object
      properties:
        name:
          type: string
        change:
          type: string
          enum:
            - added
            - removed
            - changed
            - unchanged
        edits:
          description: "In a diff, where the text differs: how, word by word."
          type: array
          items:
            $ref: "#/components/schemas/Edit"
      required:
        - name
        - change
    ToolChoice:
      type: object
      properties:
        mode:
          type: string
          enum:
            - auto
            - none
            - required
            - tool
        name:
          description: "With mode `tool`: the tool that the model must call."
          type: string
          minLength: 1
      required:
        - mode
      additionalProperties: false
      description: "`required` and `tool` bind one window, not the steps after it."
    ToolDefinition:
      type: object
      properties:
        description:
          type: string
        inputSchema:
          description: The JSON Schema of its arguments. An empty object unless given.
          type: object
          additionalProperties: {}
        strict:
          description: Has the provider hold calls to the schema, where it can.
          type: boolean
        fold:
          description: With `false`, its calls are the last to be folded.
          type: boolean
        examples:
          description: Requests that it serves. They help to rank it, and reach no model.
          type: array
          items:
            type: string
        title:
          description: As MCP lists it. No model sees it.
          type: string
        annotations:
          description: As MCP lists it. No model sees it.
          type: object
          additionalProperties: {}
        outputSchema:
          description: As MCP lists it. No model sees it.
          type: object
          additionalProperties: {}
        icons:
          description: As MCP lists it. No model sees it.
          type: array
          items:
            type: object
            additionalProperties: {}
        execution:
          description: As MCP lists it. No model sees it.
          type: object
          additionalProperties: {}
        _meta:
          description: As MCP lists it. No model sees it.
          type: object
          additionalProperties: {}
        when:
          description: A Liquid condition on `scope`. The tool is offered where it holds.
          type: string
        view:
          description: Liquid that shows a JSON result, which it sees as `value`.
          type: string
        budgetTokens:
          description: The most that one result may take.
          type: integer
          minimum: 1
      additionalProperties: false
    ToolSpec:
      type: object
      properties:
        name:
          type: string
          minLength: 1
        description:
          type: string
        inputSchema:
          description: The JSON Schema of its arguments. An empty object unless given.
          type: object
          additionalProperties: {}
        strict:
          description: Has the provider hold calls to the schema, where it can.
          type: boolean
        fold:
          description: With `false`, its calls are the last to be folded.
          type: boolean
        examples:
          description: Requests that it serves. They help to rank it, and reach no model.
          type: array
          items:
            type: string
        title:
          description: As MCP lists it. No model sees it.
          type: string
        annotations:
          description: As MCP lists it. No model sees it.
          type: object
          additionalProperties: {}
        outputSchema:
          description: As MCP lists it. No model sees it.
          type: object
          additionalProperties: {}
        icons:
          description: As MCP lists it. No model sees it.
          type: array
          items:
            type: object
            additionalProperties: {}
        execution:
          description: As MCP lists it. No model sees it.
          type: object
          additionalProperties: {}
        _meta:
          description: As MCP lists it. No model sees it.
          type: object
          additionalProperties: {}
        offer:
          description: Loads it only where it bears on the turn.
          type: boolean
      required:
        - name
      additionalProperties: false
    TotalSpend:
      type: object
      properties:
        tools:
          type: integer
          minimum: 0
          description: Tool schemas and the request's fixed framing.
        system:
          type: integer
          minimum: 0
        history:
          type: integer
          minimum: 0
          description: Past messages outside the system text.
        context:
          type: integer
          minimum: 0
        turn:
          type: integer
          minimum: 0
          description: The brief, its attachments and the tool loop.
      required:
        - tools
        - system
        - history
        - context
        - turn
    Turn:
      type: object
      properties:
        id:
          type: string
        app:
          type: string
        version:
          type: string
        agent:
          nullable: true
          type: string
        step:
          description: From 1. Absent at the opening.
          type: integer
        format:
          type: string
        model:
          description: Gemini and Bedrock take it in the URL, not in `request`.
          type: string
        system:
          type: string
        brief:
          type: string
        attachments:
          type: array
          items:
            $ref: "#/components/schemas/Attachment"
        tools:
          type: array
          items:
            $ref: "#/components/schemas/Tool"
        history:
          description: "With no format: the past messages that were kept."
          type: array
          items:
            $ref: "#/components/schemas/Message"
        context:
          description: "In the cache layout: goes just before the brief."
          type: string
        loop:
          description: "At a step, with no provider: the messages after the brief."
          type: array
          items:
            $ref: "#/components/schemas/Message"
        request:
          description: "With a format: send it as it is."
          type: object
          additionalProperties: {}
        requestJson:
          description: "`request` as text, where `rawRequest` asked for it."
          type: string
        receipt:
          $ref: "#/components/schemas/Receipt"
        sections:
          description: With their text, where the turn is not recorded.
          type: array
          items:
            $ref: "#/components/schemas/Section"
      required:
        - id
        - app
        - version
        - agent
        - system
        - tools
        - receipt
      description: A window, ready to send.
    TurnDiff:
      type: object
      properties:
        before:
          $ref: "#/components/schemas/ComparedTurn"
        after:
          $ref: "#/components/schemas/ComparedTurn"
        changed:
          type: boolean
        tokenDelta:
          type: integer
          description: After, less before.
        sections:
          type: array
          items:
            $ref: "#/components/schemas/SectionChange"
          description: Every section of either window, in order.
        tools:
          type: array
          items:
            $ref: "#/components/schemas/ToolChange"
        history:
          $ref: "#/components/schemas/HistoryChange"
        messages:
          type: array
          items:
            $ref: "#/components/schemas/MessageChange"
          description: Only those that differ. A transcript is the section `conversation`.
        attachments:
          type: array
          items:
            $ref: "#/components/schemas/AttachmentChange"
          description: The brief's, where they differ.
        settings:
          type: array
          items:
            $ref: "#/components/schemas/SettingChange"
          description: What else differs.
      required:
        - before
        - after
        - changed
        - tokenDelta
        - sections
        - tools
        - history
        - messages
        - attachments
        - settings
      description: How one window differs from another.
    TurnItem:
      type: object
      properties:
        id:
          type: string
        app:
          type: string
        version:
          type: string
        agent:
          nullable: true
          type: string
        session:
          type: string
        subject:
          type: string
        parent:
          type: string
        tags:
          type: object
          additionalProperties:
            type: string
        createdAt:
          type: string
          format: date-time
        preview:
          type: string
          description: The start of the brief.
        inputTokens:
          type: integer
          minimum: 0
        limitTokens:
          type: integer
          minimum: 0
        cuts:
          type: integer
          description: Sections that were cut or dropped.
        history:
          $ref: "#/components/schemas/HistoryReceipt"
        cache:
          $ref: "#/components/schemas/CacheReceipt"
        steps:
          type: integer
        finished:
          type: boolean
        model:
          description: That of its opening.
          type: string
        calls:
          type: integer
          description: Calls whose usage was recorded.
        usage:
          $ref: "#/components/schemas/Usage"
        costUsd:
          description: The sum over its priced calls. Absent where it has none.
          type: number
        unpricedCalls:
          type: integer
        cut:
          type: boolean
          description: Whether `losses` has anything cut or dropped.
        losses:
          $ref: "#/components/schemas/TurnLosses"
        feedback:
          type: array
          items:
            $ref: "#/components/schemas/Rating"
      required:
        - id
        - app
        - version
        - agent
        - createdAt
        - preview
        - inputTokens
        - limitTokens
        - cuts
        - history
        - cache
        - steps
        - finished
        - calls
        - unpricedCalls
        - cut
        - losses
        - feedback
      description: A recorded turn in brief. `inputTokens` to `cache` are of its opening.
    TurnLosses:
      type: object
      properties:
        cut:
          type: array
          items:
            type: string
          description: Sections that were cut; also the messages' `results`, `arguments` or `texts`.
        dropped:
          type: array
          items:
            type: string
          description: Sections that were dropped; also `history`, or the loop's oldest `calls`.
        droppedMessages:
          type: integer
          description: The most past messages that any window left out.
        cacheBrokenBy:
          type: array
          items:
            type: string
          description: Each `receipt.cache.brokenBy`.
        warnings:
          type: array
          items:
            type: string
          description: The codes of the receipts' warnings.
      required:
        - cut
        - dropped
        - droppedMessages
        - cacheBrokenBy
        - warnings
      description: What any of a turn's windows lost, from its opening to its last step.
    TurnPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/TurnItem"
        nextCursor:
          nullable: true
          description: Null on the last page.
          type: string
      required:
        - items
        - nextCursor
    TurnReplayRequest:
      type: object
      properties:
        definition:
          description: A candidate definition. It is checked and not stored.
          type: object
          additionalProperties: {}
        version:
          description: A label or a version, in place of `definition`.
          type: string
          minLength: 1
        budget:
          $ref: "#/components/schemas/Budget"
        step:
          description: Which of its windows. 0, the opening, unless given.
          type: integer
          minimum: 0
        diff:
          description: Also compares the result with the recorded window.
          type: boolean
      additionalProperties: false
      description: What is not given stays as the turn had it.
    TurnRequest:
      type: object
      properties:
        app:
          description: "`default` unless given."
          type: string
          minLength: 1
        version:
          description: A label or a version. `live` unless given.
          type: string
          minLength: 1
        agent:
          description: Without one, the window has no agent prompt, skills or tools.
          type: string
          minLength: 1
        scope:
          description: Whom the turn serves. Checked against the ambient schema.
          type: object
          additionalProperties: {}
        brief:
          description: "The user's message. Required, except with `format: messages`."
          type: string
        attachments:
          description: Images and files that go with the brief.
          type: array
          items:
            $ref: "#/components/schemas/Attachment"
        parent:
          description: A turn whose app, version, scope and subject this one takes.
          type: string
          minLength: 1
        subject:
          description: Whose memory and state to use.
          type: string
          minLength: 1
        session:
          description: Which stored conversation to continue.
          type: string
          minLength: 1
        afterSeq:
          description: "Edit or regenerate: the turn sees the session through this message, and its finish replaces the rest."
          type: integer
          minimum: 0
        history:
          description: A conversation that you hold, in place of the stored one.
          type: array
          items:
            $ref: "#/components/schemas/Message"
        providerHistory:
          $ref: "#/components/schemas/ProviderMessages"
        summary:
          $ref: "#/components/schemas/Summary"
        tools:
          description: Tools for this turn, after the agent's own.
          type: array
          items:
            $ref: "#/components/schemas/ToolSpec"
        state:
          description: Values of state blocks for this turn, over the stored ones.
          type: object
          additionalProperties: {}
        documents:
          description: Retrieved text, best first.
          type: array
          items:
            $ref: "#/components/schemas/Document"
        args:
          description: Fills `$ARGUMENTS`, `${1}`, `${2}` and so on in the prompt.
          type: string
        useSkills:
          description: Named skills to add after the agent's.
          type: array
          items:
            type: string
            minLength: 1
        skillInstructions:
          description: Extra skill text.
          type: string
        deliverable:
          $ref: "#/components/schemas/Deliverable"
        format:
          description: "Asks for `request`: a provider's ready body, or a list of messages."
          type: string
          enum:
            - openai-chat
            - openai-responses
            - anthropic
            - gemini
            - bedrock
            - messages
        model:
          description: Sets the window's size and how tokens are counted.
          type: string
          minLength: 1
        budget:
          $ref: "#/components/schemas/Budget"
        layout:
          description: "`cache` keeps the start of the prompt the same from turn to turn."
          type: string
          enum:
            - system
            - cache
        conversation:
          description: Whether past messages join the system text, as a transcript, or stay messages.
          type: string
          enum:
            - system
            - messages
        memoryWindow:
          description: At most this many past messages.
          type: integer
          minimum: 0
        toolChoice:
          $ref: "#/components/schemas/ToolChoice"
        providerTools:
          $ref: "#/components/schemas/ProviderTools"
        parameters:
          $ref: "#/components/schemas/BodyParameters"
        cacheTtl:
          description: How long a cache mark lasts, where there is a choice.
          type: string
          enum:
            - 5m
            - 1h
        folding:
          $ref: "#/components/schemas/Folding"
        builtins:
          description: Tools that Mullion answers itself, at the step that brings a call with no result.
          type: array
          items:
            type: string
            enum:
              - read_result
              - read_skill
              - search_history
              - find_tools
        summarise:
          $ref: "#/components/schemas/Summarise"
        recallFrom:
          description: "Whose messages are recalled and searched: all of the subject's sessions unless given."
          type: string
          enum:
            - subject
            - session
        embeddings:
          $ref: "#/components/schemas/Embeddings"
        upstream:
          description: Where the gateway sends this agent's calls, in place of the format's usual one.
          type: string
          minLength: 1
        rawRequest:
          description: Gives the body as the string `requestJson`.
          type: boolean
        now:
          description: RFC 3339. The server's clock unless given.
          type: string
          format: date-time
        timeZone:
          description: An IANA name. UTC unless given.
          type: string
          minLength: 1
        tags:
          description: Strings by key, to find the turn by later.
          type: object
          additionalProperties:
            type: string
        dryRun:
          description: Assembles the window and records nothing.
          type: boolean
      additionalProperties: false
    Usage:
      type: object
      properties:
        inputTokens:
          type: integer
          minimum: 0
          description: The total, with those read from the cache and written to it.
        outputTokens:
          description: The total, reasoning included.
          type: integer
          minimum: 0
        cachedTokens:
          description: Input that was read from the cache.
          type: integer
          minimum: 0
        cacheWriteTokens:
          description: Input that was written to the cache.
          type: integer
          minimum: 0
        cacheWriteHourTokens:
          description: Those of `cacheWriteTokens` that are kept for an hour.
          type: integer
          minimum: 0
        reasoningTokens:
          type: integer
          minimum: 0
        webSearches:
          description: Searches that the provider ran.
          type: integer
          minimum: 0
      required:
        - inputTokens
      description: What the provider billed.
    UsageItem:
      type: object
      properties:
        key:
          nullable: true
          description: A name, or a date in UTC. Null for the turns that have none.
          type: string
        turns:
          type: integer
        calls:
          type: integer
          description: Calls whose usage was recorded.
        inputTokens:
          type: integer
          minimum: 0
        cachedTokens:
          type: integer
          minimum: 0
        cacheWriteTokens:
          type: integer
          minimum: 0
        outputTokens:
          type: integer
          minimum: 0
        reasoningTokens:
          type: integer
          minimum: 0
        costUsd:
          type: number
          description: Of the priced calls.
        unpricedCalls:
          type: integer
        cutTurns:
          type: integer
        spend:
          $ref: "#/components/schemas/TotalSpend"
        sections:
          $ref: "#/components/schemas/SectionTotals"
        feedback:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/FeedbackTotal"
          description: By name.
      required:
        - key
        - turns
        - calls
        - inputTokens
        - cachedTokens
        - cacheWriteTokens
        - outputTokens
        - reasoningTokens
        - costUsd
        - unpricedCalls
        - cutTurns
        - spend
        - sections
        - feedback
    UsageReport:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/UsageItem"
          description: Days in order; other groups dearest first. Empty groups are left out.
        total:
          $ref: "#/components/schemas/UsageTotal"
        nextCursor:
          nullable: true
          description: Null on the last page.
          type: string
      required:
        - items
        - total
        - nextCursor
    UsageTotal:
      type: object
      properties:
        turns:
          type: integer
        calls:
          type: integer
          description: Calls whose usage was recorded.
        inputTokens:
          type: integer
          minimum: 0
        cachedTokens:
          type: integer
          minimum: 0
        cacheWriteTokens:
          type: integer
          minimum: 0
        outputTokens:
          type: integer
          minimum: 0
        reasoningTokens:
          type: integer
          minimum: 0
        costUsd:
          type: number
          description: Of the priced calls.
        unpricedCalls:
          type: integer
        cutTurns:
          type: integer
        spend:
          $ref: "#/components/schemas/TotalSpend"
        sections:
          $ref: "#/components/schemas/SectionTotals"
        feedback:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/FeedbackTotal"
          description: By name.
      required:
        - turns
        - calls
        - inputTokens
        - cachedTokens
        - cacheWriteTokens
        - outputTokens
        - reasoningTokens
        - costUsd
        - unpricedCalls
        - cutTurns
        - spend
        - sections
        - feedback
    VersionItem:
      type: object
      properties:
        version:
          type: string
        labels:
          type: array
          items:
            type: string
          description: The labels that point at it.
        createdAt:
          type: string
          format: date-time
      required:
        - version
        - labels
        - createdAt
    VersionPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/VersionItem"
        nextCursor:
          nullable: true
          description: Null on the last page.
          type: string
      required:
        - items
        - nextCursor
    Warning:
      type: object
      properties:
        code:
          type: string
        message:
          type: string
        path:
          description: "For a definition: a JSON Pointer into it."
          type: string
      required:
        - code
        - message
      description: Something that was accepted but is likely a mistake.
    WholeText:
      type: object
      properties:
        text:
          type: string
      required:
        - text
      description: A folded or cut text in full, as its tool's view shows it.
    WorkspaceDefinition:
      type: object
      properties:
        identity:
          type: string
        path:
          type: string
        memoryFiles:
          description: Paths that the model is told of. None is read.
          type: array
          items:
            type: string
        files:
          type: array
          items:
            $ref: "#/components/schemas/WorkspaceFile"
        memory:
          description: Long-term memory that every subject shares.
          type: string
      additionalProperties: false
    WorkspaceFile:
      type: object
      properties:
        name:
          type: string
          minLength: 1
        text:
          type: string
      required:
        - name
        - text
      additionalProperties: false
