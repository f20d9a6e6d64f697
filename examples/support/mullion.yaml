# The support agent of Kestrel Coffee, a made-up shop that sells beans and grinders.

ambient:
  # Every turn says whom it serves. A scope that does not match is refused.
  scope:
    type: object
    required: [displayName, plan]
    properties:
      displayName: { type: string, minLength: 1, maxLength: 80 }
      plan: { enum: [free, plus] }
      customerId: { type: [string, "null"] }
    additionalProperties: false
  # Templates see only whether this is present, so it cannot reach the model through them.
  private: [customerId]
  sections:
    - id: identity
      text: "You are helping {{ scope.displayName }}, who is on the {{ scope.plan }} plan."
      budgetTokens: 96
    - id: account
      text: >-
        {% if scope.customerId %}They are signed in.
        {%- else %}They are not signed in. Ask them to sign in before you discuss an order.{% endif %}

state:
  preferences:
    schema:
      type: object
      properties:
        language: { type: string }
        brewer: { type: string }
      additionalProperties: false
    render: >-
      {% if value.language %}Reply in {{ value.language }}.{% endif %}
      {% if value.brewer %}They brew with: {{ value.brewer }}.{% endif %}
  ticket:
    schema:
      type: object
      required: [number, topic]
      properties:
        number: { type: integer }
        topic: { type: string }
    render: "Ticket {{ value.number }} is already open, about: {{ value.topic }}. Do not open another."

tools:
  find_orders:
    description: List the customer's recent orders, newest first.
    inputSchema:
      type: object
      properties:
        limit: { type: integer, minimum: 1, maximum: 10 }
    when: scope.customerId
    # The model reads this in place of the JSON. The whole result is still stored.
    view: |-
      {% for order in value.orders -%}
      {{ order.number }}: {{ order.items | join: ", " }}. Status: {{ order.status }}.
      {% else -%}
      No orders.
      {% endfor %}
    budgetTokens: 400
  track_parcel:
    description: Get the carrier's latest scan for one order.
    inputSchema:
      type: object
      required: [order]
      properties:
        order: { type: string, description: "An order number, such as K-1042." }
    when: scope.customerId
    view: "Last scan: {{ value.scans.last.place }}, {{ value.scans.last.date }}. Expected: {{ value.expected }}."
  hand_off:
    description: Pass the conversation to a person on the support team.
    inputSchema:
      type: object
      required: [summary]
      properties:
        summary: { type: string, description: What the customer needs and what has been tried. }

workspace:
  identity: You are the support assistant of Kestrel Coffee.

defaults:
  budget:
    # Kept free when a turn opens, so that tool results have room.
    reserveTokens: 1000
    # For what the customer said in earlier chats. Each customer is a subject, so no one else's are recalled.
    recallTokens: 500
  # Old tool results shrink to one line.
  folding: {}
  # Tools that Mullion answers itself.
  builtins: [read_skill, read_result]
