openapi: 3.1.0
info:
  title: sitelens
  version: "1"
  description: |
    Website categorization and domain intelligence.

    Paths under `/api/` are the form API. They take the key as the parameter `api_key`, and each takes its parameters by POST or GET, in the body or the query string. Paths under `/v1/` take the header `Authorization: Bearer KEY`. Both share keys and credits, and a failed call costs nothing.

    Replies to a valid key have the headers `X-Monthly-Limit` and `X-Monthly-Remaining`, and on a plan with a rate limit `X-RateLimit-Limit`, `X-RateLimit-Remaining` and `X-RateLimit-Reset` (Unix seconds). A value that is not known is `null`.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers:
  - url: /
security:
  - bearer: []
tags:
  - name: Categories
  - name: Sites
  - name: Advertising
  - name: Threats
  - name: Batches
  - name: Overrides
  - name: Taxonomies
  - name: One tier
  - name: Account
  - name: Events
  - name: Health

paths:
  /api/iab/iab_web_content_filtering.php:
    post: &categorize
      operationId: categorizeURL
      tags: [Categories]
      summary: Categorize a URL or a text
      description: Costs 1 credit; with `expanded_categories=1`, 2 for `standard` and 4 for `advanced`.
      security: []
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: {$ref: "#/components/schemas/CategorizeForm"}
      responses:
        "200":
          description: The categories.
          content: {application/json: {schema: {$ref: "#/components/schemas/FormCategorization"}}}
        default: {$ref: "#/components/responses/FormError"}
  /api/iab/iab_content_filtering.php:
    post:
      <<: *categorize
      operationId: categorizeText
      summary: Categorize a text or a URL
      description: The same as `/api/iab/iab_web_content_filtering.php`.
  /v1/categorize:
    get:
      operationId: categorizeDomain
      tags: [Categories]
      summary: Categorize a domain
      description: Costs 1 credit.
      parameters:
        - $ref: "#/components/parameters/Domain"
        - $ref: "#/components/parameters/Refresh"
        - name: taxonomies
          in: query
          description: &further "Further taxonomies, separated by commas: `iptc`, `google`, `shopify`, `marketplace` or your own. Each adds a list named `<name>_taxonomy`."
          schema: {type: string}
        - {name: explain, in: query, description: "`1` adds the phrases behind each category.", schema: {type: string}}
      responses:
        "200":
          description: The categories.
          content: {application/json: {schema: {$ref: "#/components/schemas/Categorization"}}}
        default: {$ref: "#/components/responses/Error"}

  /v1/enrich:
    get:
      operationId: enrich
      tags: [Sites]
      summary: Describe the company behind a site
      description: Costs 1 credit.
      parameters:
        - $ref: "#/components/parameters/Domain"
        - $ref: "#/components/parameters/Refresh"
        - name: include
          in: query
          description: "Any of `company`, `firmographics`, `technologies`, `categories`, `traffic`, `social` and `contact`, separated by commas. The default is all."
          schema: {type: string}
        - {name: format, in: query, description: Errors are always JSON., schema: {type: string, enum: [json, xml]}}
      responses:
        "200":
          description: What is known.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Profile"}}
            application/xml: {schema: {$ref: "#/components/schemas/Profile"}}
        default: {$ref: "#/components/responses/Error"}
  /v1/technologies:
    get:
      operationId: technologies
      tags: [Sites]
      summary: Name the software and services behind a site
      description: Costs 1 credit. The plan must include `enrich`.
      parameters:
        - $ref: "#/components/parameters/Domain"
        - $ref: "#/components/parameters/Refresh"
      responses:
        "200":
          description: What was found.
          content: {application/json: {schema: {$ref: "#/components/schemas/Technologies"}}}
        default: {$ref: "#/components/responses/Error"}

  /api/audience/segment.php:
    post:
      operationId: audience
      tags: [Advertising]
      summary: Describe a page's likely audience
      description: Costs 1 credit.
      security: []
      requestBody:
        required: true
        content: {application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/AudienceForm"}}}
      responses:
        "200":
          description: The result and its evidence.
          content: {application/json: {schema: {$ref: "#/components/schemas/Audience"}}}
        default: {$ref: "#/components/responses/FormError"}
  /api/audience/filters.php:
    get:
      operationId: audienceVocabulary
      tags: [Advertising]
      summary: List the audience vocabulary
      description: Needs no key. `/audience-segmentation-taxonomy.php` shows the same as a page.
      security: []
      responses:
        "200":
          description: The vocabulary.
          content:
            application/json:
              schema:
                type: object
                required: [vocab_version, fields, status]
                properties:
                  vocab_version: {type: string}
                  fields: &lists {type: object, additionalProperties: &strings {type: array, items: {type: string}}, description: The codes of each field.}
                  labels: &labels {type: object, additionalProperties: {type: string}, description: Each code's label.}
                  iab_audience_ids: {<<: *lists, description: Each code's ids in IAB Audience Taxonomy 1.1.}
                  withheld: {<<: *strings, description: Sensitive codes that are never returned.}
                  status: {type: integer}
        default: {$ref: "#/components/responses/FormError"}
  /api/mfa/score.php:
    post:
      operationId: mfa
      tags: [Advertising]
      summary: Score made-for-advertising risk
      description: Costs 1 credit.
      security: []
      requestBody:
        required: true
        content: {application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/PageForm"}}}
      responses:
        "200":
          description: The result and its evidence.
          content: {application/json: {schema: {$ref: "#/components/schemas/MFA"}}}
        default: {$ref: "#/components/responses/FormError"}
  /api/coppa/score.php:
    post:
      operationId: coppa
      tags: [Advertising]
      summary: Score children's privacy risk
      description: Costs 1 credit.
      security: []
      requestBody:
        required: true
        content: {application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/PageForm"}}}
      responses:
        "200":
          description: The result and its evidence.
          content: {application/json: {schema: {$ref: "#/components/schemas/COPPA"}}}
        default: {$ref: "#/components/responses/FormError"}

  /api/database/:
    get:
      operationId: phishingFeed
      tags: [Threats]
      summary: Download the phishing feed
      description: Needs a subscription and costs no credit. Honours `Accept-Encoding` and `If-None-Match`. Until the first feed is built, the answer is 503.
      security: []
      parameters:
        - {name: api_key, in: query, required: true, schema: {type: string}}
        - {name: action, in: query, required: true, schema: {type: string, enum: [download_phishing]}}
      responses:
        "200":
          description: CSV with the header `domain,category,dns_status`.
          content: {text/csv: {schema: {type: string}}}
        "304": {description: The feed has not changed.}
        default: {$ref: "#/components/responses/FormError"}

  /v1/lists/{format}:
    get:
      operationId: blockList
      tags: [Threats]
      summary: Download a block list of the offline database
      description: For a resolver or proxy to subscribe to. It takes the operator's list token and no key, and honours `If-None-Match`. Without an offline database the answer is 503.
      security: []
      parameters:
        - {name: format, in: path, required: true, schema: {type: string, enum: [hosts, adguard, rpz, squid]}}
        - {name: token, in: query, required: true, schema: {type: string}}
        - {name: category, in: query, description: "Web-filtering categories, separated by commas.", schema: {type: string}}
        - {name: iab, in: query, description: An IAB v3 category. Can be repeated., schema: {type: string}}
      responses:
        "200":
          description: The list.
          content: {text/plain: {schema: {type: string}}}
        "304": {description: The list has not changed.}
        default: {$ref: "#/components/responses/Error"}

  /v1/batch/categorize:
    post:
      operationId: createBatch
      tags: [Batches]
      summary: Start a batch
      description: Reserves 1 credit for each domain, and returns it if the row fails.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [domains]
              properties:
                domains: {type: array, minItems: 1, maxItems: 1000, items: {type: string}, description: Domains or URLs.}
                name: {type: string}
                taxonomies: {type: [array, string], items: {type: string}, description: "Further taxonomies. Each adds a list named `<name>_taxonomy` to every row."}
                webhook_url: {type: string, description: Receives `batch.completed` or `batch.failed`.}
                webhook_secret: {type: string, description: Signs the deliveries. The default is the account's secret.}
      responses:
        "202": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Error"}
  /v1/batch/upload:
    post:
      operationId: uploadBatch
      tags: [Batches]
      summary: Start a batch from a file
      description: A TXT, CSV, JSON or JSONL list of up to 50,000 URLs and 32 MiB, as the whole body or as a form's file.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - {name: column, in: query, description: The column or key that holds the URLs., schema: {type: string}}
        - {name: name, in: query, schema: {type: string}}
        - {name: taxonomies, in: query, description: *further, schema: {type: string}}
        - {name: webhook_url, in: query, schema: {type: string}}
        - {name: webhook_secret, in: query, schema: {type: string}}
      requestBody:
        required: true
        content:
          text/plain: {schema: {type: string}}
          multipart/form-data: &file
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
      responses:
        "202": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Error"}
  /v1/batch:
    get:
      operationId: listBatches
      tags: [Batches]
      summary: List batches, newest first
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/After"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [batches, next]
                properties:
                  batches: {type: array, items: {$ref: "#/components/schemas/Batch"}}
                  next: &next {type: [string, "null"], description: The `after` of the following page.}
        default: {$ref: "#/components/responses/Error"}
  /v1/batch/{id}:
    get:
      operationId: batch
      tags: [Batches]
      summary: Read a batch's progress
      parameters: &id
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: cancelBatch
      tags: [Batches]
      summary: Cancel a batch
      description: Finished rows keep their results. The credits of the others are returned.
      parameters: *id
      responses:
        "200": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Error"}
  /v1/batch/{id}/results:
    get:
      operationId: batchResults
      tags: [Batches]
      summary: Read a batch's results
      description: Works in any state. There is one row for each input, in input order.
      parameters:
        - $ref: "#/components/parameters/ID"
        - {name: format, in: query, schema: {type: string, enum: [json, csv]}}
      responses:
        "200":
          description: The rows.
          content:
            application/json: {schema: {$ref: "#/components/schemas/BatchResults"}}
            text/csv: {schema: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /v1/overrides:
    get:
      operationId: listOverrides
      tags: [Overrides]
      summary: List overrides
      parameters:
        - &everyone {$ref: "#/components/parameters/AllAccounts"}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/After"
        - {name: format, in: query, description: "`csv` gives them all at once.", schema: {type: string}}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [overrides, next]
                properties:
                  overrides: {type: array, items: {$ref: "#/components/schemas/Override"}}
                  next: *next
            text/csv: {schema: {type: string}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: setOverride
      tags: [Overrides]
      summary: Add or replace an override
      description: It wins over the model at once, cached or not.
      parameters: [*everyone]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [pattern]
              properties:
                pattern: {type: string, description: "A domain, a host, or a host and the start of a path."}
                scope: &scope {type: string, enum: [domain, host, path]}
                categories: {<<: *strings, description: IAB v3 names or ids.}
                filtering_categories: *strings
                note: {type: string}
      responses:
        "200":
          description: The override.
          content: {application/json: {schema: {$ref: "#/components/schemas/Override"}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/overrides/upload:
    post:
      operationId: uploadOverrides
      tags: [Overrides]
      summary: Add overrides from a file
      description: A bad line is reported with its number, and nothing is changed.
      parameters: [*everyone]
      requestBody:
        required: true
        content: {text/csv: {schema: {type: string}}, multipart/form-data: *file}
      responses:
        "200":
          description: How many were read.
          content: {application/json: {schema: {type: object, required: [imported], properties: {imported: {type: integer}}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/overrides/{id}:
    delete:
      operationId: deleteOverride
      tags: [Overrides]
      summary: Delete an override
      parameters:
        - $ref: "#/components/parameters/ID"
        - *everyone
      responses: &deleted
        "200":
          description: It is gone.
          content: {application/json: {schema: {type: object, required: [deleted], properties: {deleted: {type: string}}}}}
        default: {$ref: "#/components/responses/Error"}

  /v1/taxonomies:
    get:
      operationId: listTaxonomies
      tags: [Taxonomies]
      summary: List taxonomies
      parameters: [*everyone]
      responses:
        "200":
          description: The built-in, optional and custom ones.
          content:
            application/json:
              schema: {type: object, required: [taxonomies], properties: {taxonomies: {type: array, items: {$ref: "#/components/schemas/Taxonomy"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/taxonomies/{id}:
    get:
      operationId: taxonomy
      tags: [Taxonomies]
      summary: Read a taxonomy's categories
      parameters: &taxonomyName
        - {name: id, in: path, required: true, description: The taxonomy's name., schema: {type: string}}
        - *everyone
      responses:
        "200":
          description: Every category, parents first.
          content:
            application/json:
              schema:
                type: object
                required: [name, categories]
                properties:
                  name: {type: string}
                  categories:
                    type: array
                    items: {type: object, properties: {id: {type: string}, parent_id: {type: string}, name: {type: string}, tier: {type: integer}}}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: setTaxonomy
      tags: [Taxonomies]
      summary: Add or replace a taxonomy of your own
      description: The body is a CSV of paths, with optional descriptions and examples.
      parameters: *taxonomyName
      requestBody:
        required: true
        content: {text/csv: {schema: {type: string}}, multipart/form-data: *file}
      responses:
        "200":
          description: The taxonomy.
          content: {application/json: {schema: {$ref: "#/components/schemas/Taxonomy"}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteTaxonomy
      tags: [Taxonomies]
      summary: Delete a taxonomy of your own
      parameters: *taxonomyName
      responses: *deleted

  /api/iab/iab_category1_url.php:
    post: &tier
      operationId: iabTier1
      tags: [One tier]
      summary: IAB v2 at tier 1
      description: Costs 1 credit. The shopping tiers need the `google` taxonomy to be installed.
      security: []
      requestBody:
        required: true
        content: {application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/TierForm"}}}
      responses:
        "200":
          description: The names at that tier, the best first.
          content: {application/json: {schema: {$ref: "#/components/schemas/Tier"}}}
        default: {$ref: "#/components/responses/FormError"}
  /api/iab/iab_category2_url.php:
    post: {<<: *tier, operationId: iabTier2, summary: IAB v2 at tier 2}
  /api/iab/gpt/gpt_category1.php:
    post: {<<: *tier, operationId: shoppingTier1, summary: Shopping at tier 1}
  /api/iab/gpt/gpt_category2.php:
    post: {<<: *tier, operationId: shoppingTier2, summary: Shopping at tier 2}
  /api/iab/gpt/gpt_category3.php:
    post: {<<: *tier, operationId: shoppingTier3, summary: Shopping at tier 3}
  /api/iab/gpt_category1.php:
    post: {<<: *tier, operationId: shoppingTier1Alias, summary: Shopping at tier 1 (alias)}
  /api/iab/gpt_category2.php:
    post: {<<: *tier, operationId: shoppingTier2Alias, summary: Shopping at tier 2 (alias)}
  /api/gpt_new1/gpt_category3.php:
    post: {<<: *tier, operationId: shoppingTier3Alias, summary: Shopping at tier 3 (alias)}

  /v1/usage:
    get:
      operationId: usage
      tags: [Account]
      summary: Read the plan, credits and usage
      parameters:
        - {name: from, in: query, description: The default is the first of this month., schema: {type: string, format: date}}
        - {name: to, in: query, description: The default is today., schema: {type: string, format: date}}
      responses:
        "200":
          description: The account.
          content: {application/json: {schema: {$ref: "#/components/schemas/Usage"}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/webhook:
    get:
      operationId: webhookSettings
      tags: [Account]
      summary: Read the webhook settings
      responses: &webhookSettings
        "200":
          description: The settings.
          content: {application/json: {schema: {$ref: "#/components/schemas/WebhookSettings"}}}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: setWebhookURL
      tags: [Account]
      summary: Set where quota events go
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [webhook_url]
              properties:
                webhook_url: {type: string, description: An empty string turns the events off.}
      responses: *webhookSettings
  /v1/webhook/secret:
    post:
      operationId: rotateWebhookSecret
      tags: [Account]
      summary: Replace the signing secret
      responses: *webhookSettings
  /v1/webhook/test:
    post:
      operationId: testWebhook
      tags: [Account]
      summary: Send a test event
      responses: &queued
        "202":
          description: The delivery is queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Delivery"}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/webhook/deliveries:
    get:
      operationId: listDeliveries
      tags: [Account]
      summary: List deliveries, newest first
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/After"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [deliveries, next]
                properties:
                  deliveries: {type: array, items: {$ref: "#/components/schemas/Delivery"}}
                  next: *next
        default: {$ref: "#/components/responses/Error"}
  /v1/webhook/deliveries/{id}:
    get:
      operationId: delivery
      tags: [Account]
      summary: Read a delivery with its attempts
      parameters: *id
      responses:
        "200":
          description: The delivery.
          content: {application/json: {schema: {$ref: "#/components/schemas/Delivery"}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/webhook/deliveries/{id}/resend:
    post:
      operationId: resendDelivery
      tags: [Account]
      summary: Send a delivery again
      parameters: *id
      responses: *queued

  /healthz:
    get:
      operationId: health
      tags: [Health]
      summary: Check that the server runs
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
  /readyz:
    get:
      operationId: readiness
      tags: [Health]
      summary: Check that the server can take calls
      description: 503 while the database does not answer.
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
        "503": {$ref: "#/components/responses/Health"}

webhooks:
  batch.completed:
    post: &event
      operationId: batchCompleted
      tags: [Events]
      summary: Every row of a batch is done
      description: An event is sent at once, and again after 30 seconds, 2 minutes, 10 minutes and 1 hour until the receiver answers with a 2xx status.
      security: []
      parameters:
        - name: X-Webhook-Signature
          in: header
          required: true
          description: "`sha256=` and the hexadecimal HMAC-SHA256, keyed with the secret, of the timestamp, a dot and the body."
          schema: {type: string}
        - {name: X-Webhook-Timestamp, in: header, required: true, description: Unix seconds., schema: {type: integer}}
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Event"}}}
      responses:
        2XX: {description: Received.}
  batch.failed:
    post: {<<: *event, operationId: batchFailed, summary: A batch was cancelled or cannot go on, description: Carries the fields of `batch.completed` and `error`.}
  quota.warning:
    post: {<<: *event, operationId: quotaWarning, summary: 80% of the month's credits are used, description: "Sent to the account's webhook URL, once a month."}
  quota.exceeded:
    post: {<<: *event, operationId: quotaExceeded, summary: The month's credits are used up, description: "Sent to the account's webhook URL, once a month."}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}

  parameters:
    Domain: {name: domain, in: query, required: true, description: "A domain, or a full URL.", schema: {type: string, maxLength: 8192}, example: example.com}
    Refresh: {name: refresh, in: query, description: "`1` fetches again and replaces the cached result.", schema: {type: string}}
    ID: {name: id, in: path, required: true, schema: {type: string}}
    Limit: {name: limit, in: query, description: Rows on a page., schema: {type: integer, minimum: 1, maximum: 1000}}
    After: {name: after, in: query, description: The `next` of the page before., schema: {type: string}}
    AllAccounts: {name: all_accounts, in: query, description: "`1` means those of the whole install. It needs the operator's key.", schema: {type: string}}
    IdempotencyKey: {name: Idempotency-Key, in: header, description: A repeat of the request returns the first batch and costs nothing., schema: {type: string}}

  responses:
    Error:
      description: "400, 401, 403, 404, 413, 422, 429, 500 or 503. 429 and 503 have `Retry-After`."
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    FormError:
      description: "400 a wrong parameter; 401 a wrong key, plan or subscription; 403 no credits left; 410 nothing to read; 411 not fetched; 429; 500; 503."
      content: {application/json: {schema: {$ref: "#/components/schemas/FormError"}}}
    Batch:
      description: The batch.
      content: {application/json: {schema: {$ref: "#/components/schemas/Batch"}}}
    Health:
      description: The server's state.
      content:
        application/json:
          schema: {type: object, required: [status], properties: {status: {type: string}}}

  schemas:
    CategorizeForm:
      type: object
      required: [api_key, query, data_type]
      properties:
        api_key: {type: string}
        query: {type: string, description: "A URL or bare host of up to 8 KiB, or a text of up to 1 MiB."}
        data_type: {type: string, enum: [url, text]}
        expanded_categories: {type: string, description: "`1` adds enrichment and threat detection. `malware_social_engineering_malicious_software_detection` adds threat detection alone, at no further cost. The category lists are then empty if a threat was found in a page that could not be read."}
        enrichment_model: {type: string, enum: [standard, advanced], description: "`advanced`, the default, also reads up to four of the site's own pages and uses the language model if there is one."}
        confidence: {type: string, description: "`1` adds each persona's confidence."}
        use_domain_as_basis_of_categorization_for_insufficient_subdomain_content: {type: string, description: "`1` answers with the root domain when a subdomain has too little to read."}
        taxonomies: {type: string, description: *further}
        html: &html {type: string, description: Markup to analyse in place of fetching the URL. It is never cached or shared.}
        refresh: &refresh {type: string, description: "`1` fetches again and replaces the cached result."}
        explain: {type: string, description: "`1` adds the phrases behind each category."}

    FormCategorization:
      type: object
      required: [iab_classification, iab_taxonomy, iab_taxonomy_version2, filtering_taxonomy, categories, language, domain, meta, status, total_credits, remaining_credits]
      properties:
        <<: &formEnvelope
          status: {type: integer}
          total_credits: {type: integer, description: The month's credits.}
          remaining_credits: {type: integer}
        iab_taxonomy: {$ref: "#/components/schemas/Pairs", description: IAB v3.}
        iab_classification: {$ref: "#/components/schemas/Pairs", description: The same as `iab_taxonomy`.}
        iab_taxonomy_version2: {$ref: "#/components/schemas/Pairs", description: IAB v2.}
        filtering_taxonomy: {$ref: "#/components/schemas/Pairs", description: Web-filtering categories.}
        categories: &categories {type: array, items: {$ref: "#/components/schemas/Category"}, description: IAB v3.}
        language: &language {type: [string, "null"], description: ISO 639-1.}
        domain: {type: [string, "null"], description: Null for a text.}
        explanation: {<<: *lists, description: "With `explain=1`: the phrases behind each category name."}
        buyer_personas: *strings
        buyer_personas_confidence_selection: {type: object, additionalProperties: {type: number}, description: "With `confidence=1`."}
        data: {$ref: "#/components/schemas/Enrichment", description: "This and the fields from here to `threat` come with `expanded_categories=1`."}
        sentiment_analysis: {$ref: "#/components/schemas/Sentiment"}
        technologies: &technologies {type: array, items: {$ref: "#/components/schemas/Technology"}}
        technologies_website: &website
          description: The HTTP status of each URL on the way to the page.
          type: object
          additionalProperties: {type: object, required: [status], properties: {status: {type: integer}}}
        dns_checked: &dnsChecked {type: boolean, description: Whether mail and DNS providers were looked up.}
        chosen_category: {type: string, description: The language model's choice among the categories.}
        malware: {type: string, description: "The threat report in prose. It begins with \"No\" only when a list was searched and nothing was found."}
        threat: {$ref: "#/components/schemas/Threat"}
        meta: {$ref: "#/components/schemas/Meta"}

    Pairs:
      description: 'Up to five pairs such as `["Category name: Sports > Soccer", "Confidence: 0.97"]`, the best first.'
      type: array
      maxItems: 5
      items: {type: array, minItems: 2, maxItems: 2, items: {type: string, pattern: "^(Category name|Confidence): "}}

    Category:
      type: object
      required: [id, parent_id, name, tier, confidence]
      properties:
        id: {type: string, description: Empty for a name from an imported database that no taxonomy has.}
        parent_id: &text {type: [string, "null"]}
        name: {type: string, description: "The full path, as in `Sports > Soccer`."}
        tier: {type: integer, minimum: 1}
        confidence: &chance {type: number, minimum: 0, maximum: 1}
        phrases: *strings

    Categorization:
      type: object
      required: [domain, categories, categories_v2, filtering_categories, language, meta]
      properties:
        domain: {type: string}
        categories: *categories
        categories_v2: {<<: *categories, description: IAB v2.}
        filtering_categories: &filtering {<<: *categories, description: Web-filtering categories.}
        language: *language
        meta: {$ref: "#/components/schemas/Meta"}

    Meta:
      type: object
      required: [request_id, credits_used, processing_time_ms, cached, last_updated, source]
      properties:
        request_id: {type: string}
        credits_used: {type: integer}
        processing_time_ms: {type: integer}
        cached: {type: boolean}
        last_updated: &time {type: string, format: date-time}
        source: &source {type: string, enum: [page, domain_root, override, list, known_site, database]}
        enrichment:
          type: object
          description: What an enrichment drew on.
          properties: {pages_read: {type: integer}, wikidata: {type: string}, language_model: {type: string}}

    Enrichment:
      type: object
      properties:
        Topics: &tuples {type: array, items: *strings, description: Title and description.}
        Key Named Entities: {<<: *tuples, description: Name and type.}
        Likely Buyer Personas: &reasoned {<<: *tuples, description: Name and reason.}
        Related Keywords: *strings
        Similar companies: *reasoned
        Similar domains: *reasoned
        Tags: *strings
        Social media profiles: {<<: *strings, description: "URLs, or one line that says there are none."}
        Likely Audience Demographics: *reasoned
        Sentiment Analysis: {<<: *tuples, description: "Name, type, sentiment and context."}
        Language: *strings
        Legal Entity & Address: {<<: *tuples, description: Name and address.}

    Sentiment:
      type: object
      required: [content_sentiment, entity_sentiment]
      properties:
        content_sentiment:
          type: object
          properties:
            overall_sentiment: *text
            sentiment_score: &polarity {type: [integer, "null"], minimum: -100, maximum: 100, description: From -100 to 100.}
            confidence: {type: [integer, "null"], minimum: 0, maximum: 100, description: From 0 to 100.}
            distribution: {type: object, description: In percent., properties: {positive: {type: integer}, neutral: {type: integer}, negative: {type: integer}}}
            tone: *strings
            summary: *text
        entity_sentiment:
          type: array
          maxItems: 15
          items:
            type: object
            properties:
              name: {type: string}
              type: {type: string, enum: [Person, Company, Organization, Location, Product, Event, Technology, Brand, Topic]}
              sentiment: {type: string}
              sentiment_score: *polarity
              context: {type: string}

    Profile:
      type: object
      description: A group that `include` does not name is left out.
      required: [domain, evidence, meta]
      properties:
        domain: {type: string}
        company:
          type: object
          properties:
            name: *text
            legal_name: *text
            description: *text
            industry: *text
            founded_year: &count {type: [integer, "null"]}
            employee_range: *text
            revenue_range: *text
            headquarters: {type: object, properties: {city: *text, state: *text, country: *text}}
        firmographics: {type: object, properties: {funding_status: *text, company_type: *text, business_model: *text}}
        categories: *categories
        brand_safety: {type: object, properties: {safe: {type: [boolean, "null"]}, flags: {<<: *categories, description: Sensitive topics.}}}
        technologies: {type: array, items: {type: object, properties: {name: {type: string}, category: *text}}}
        traffic:
          type: object
          properties:
            monthly_visits: {<<: *text, description: A band estimated from the rank.}
            traffic_rank: *count
            growth_trend: *text
            geographic_distribution: {type: [object, "null"]}
            sources: {type: [object, "null"]}
        social:
          type: object
          properties:
            linkedin_url: *text
            twitter_handle: *text
            github_org: *text
            profiles: {type: array, items: {type: object, properties: {network: {type: string}, handle: {type: string}, url: {type: string}}}}
        contact:
          type: object
          properties:
            emails: *strings
            phones: *strings
            addresses: *strings
            people: {type: array, items: {type: object, properties: {name: {type: string}, role: {type: string}}}}
        evidence: {<<: *labels, description: Where each known fact came from.}
        meta: {$ref: "#/components/schemas/Meta"}

    Technologies:
      type: object
      required: [domain, technologies, technologies_website, dns_checked, meta]
      properties:
        domain: {type: string}
        technologies: *technologies
        technologies_website: *website
        dns_checked: *dnsChecked
        meta: {$ref: "#/components/schemas/Meta"}

    Technology:
      type: object
      required: [slug, name, description, confidence, version, icon, website, cpe, categories, rootPath]
      properties:
        slug: {type: string}
        name: {type: string}
        description: {type: string}
        confidence: &percent {type: integer, minimum: 0, maximum: 100}
        version: *text
        icon: {type: string}
        website: {type: string}
        cpe: *text
        categories:
          type: array
          items: {type: object, required: [id, slug, name], properties: {id: {type: integer}, slug: {type: string}, name: {type: string}}}
        rootPath: {type: boolean, description: Found on the site's front page.}
        evidence: {type: string}

    PageForm:
      type: object
      required: [api_key, query]
      properties: &pageForm
        api_key: {type: string}
        query: {type: string, description: A URL or bare host.}
        html: *html
        refresh: *refresh

    AudienceForm:
      type: object
      required: [api_key, query]
      properties:
        <<: *pageForm
        format: {type: string, enum: [structured, legacy], description: "`structured` gives codes. The default gives labels in their place."}

    Audience:
      type: object
      required: [url, vocab_version, audience_type, demographics, b2b, interests, purchase_intent, personas, content_context, status]
      properties:
        <<: &scoreEnvelope
          <<: *formEnvelope
          url: {type: string}
          meta: {$ref: "#/components/schemas/Meta"}
        vocab_version: {type: string}
        audience_type: *text
        demographics:
          type: object
          properties:
            age_bracket: *strings
            gender_skew: *text
            income_level: *text
            education_level: *text
            life_stage: *strings
            household_composition: *text
            employment_status: *text
            home_ownership: *text
            urbanicity: *text
            confidence: &level {type: string, enum: [low, medium, high]}
        b2b:
          type: object
          properties: {company_size_employees: *text, seniority: *strings, job_function: *strings, industry: *strings, confidence: *level}
        interests: {type: object, properties: {tier1: *strings, tier2: *strings, confidence: *level}}
        purchase_intent: {type: object, properties: {codes: *strings, confidence: *level}}
        personas:
          type: array
          items: {type: object, properties: {persona: {type: string}, mapped_from: {type: string}, source: {type: string}}}
        content_context: {type: object, properties: {content_type: *text, reading_level: *text, price_signals: *text}}
        labels: *labels
        evidence:
          type: array
          items: {type: object, properties: {field: {type: string}, code: {type: string}, label: {type: string}, reason: {type: string}}}

    MFA:
      type: object
      required: [url, mfa_score, mfa_risk, signals, ad_technologies_detected, status]
      properties:
        <<: *scoreEnvelope
        mfa_score: *percent
        mfa_risk: {type: string, enum: [CLEAN, LOW RISK, MODERATE, HIGH, VERY HIGH], description: "Up to 25, 45, 65, 85 and 100."}
        signals:
          type: object
          properties:
            ad_script_count: {type: integer}
            header_bidding_bidders: {type: integer}
            ad_slot_count: {type: integer}
            ad_to_content_ratio: {type: number}
            ad_to_content_ratio_source: {type: string}
            content_word_count: {type: integer}
            clickbait_score: {type: number}
            trustworthiness_score: {type: number}
            mfa_llm_likelihood: {type: number}
            mfa_llm_likelihood_source: {type: string}
            content_originality: {type: string}
            publicly_flagged_mfa: {<<: *text, description: The operator's list that names the site.}
            monetization_observed: {type: boolean}
            ad_refresh_seconds: *count
            paid_visitor_ad_slot_count: *count
            ads_txt: {type: [object, "null"], properties: {direct: {type: integer}, resellers: {type: integer}}}
        ad_technologies_detected: *strings
        traits:
          type: array
          items:
            type: object
            properties: {name: {type: string}, score: {type: integer}, max: {type: integer}, present: {type: boolean}, decisive: {type: boolean}, evidence: *strings}

    COPPA:
      type: object
      required: [url, coppa_risk_score, risk_level, sub_scores, classification, status]
      properties:
        <<: *scoreEnvelope
        coppa_risk_score: *percent
        risk_level: {type: string, enum: [LOW, MEDIUM, HIGH, CRITICAL], description: "Up to 30, 55, 80 and 100."}
        sub_scores:
          type: object
          required: [child_directed_content, personal_data_collection, tracking_identifiers, privacy_controls_absent, content_appropriateness]
          properties:
            child_directed_content: &part {$ref: "#/components/schemas/SubScore"}
            personal_data_collection: *part
            tracking_identifiers: *part
            privacy_controls_absent: *part
            content_appropriateness: *part
        classification: {type: object, properties: {is_child_directed: {type: boolean}, confidence: *chance}}

    SubScore:
      type: object
      required: [score, max, signals]
      properties:
        score: {type: integer}
        max: {type: integer}
        signals: {<<: *strings, description: "Each is written `signal: value`."}

    Threat:
      type: object
      required: [verdict, findings, lists_checked, page_read]
      properties:
        verdict: {type: string, enum: [malicious, suspicious, clean, unknown], description: "`unknown`: nothing was found, but a list or the page was lacking."}
        findings:
          type: array
          items:
            type: object
            properties:
              kind: {type: string}
              detail: {type: string}
              certain: {type: boolean, description: This alone justifies blocking.}
              source: {type: string, description: The list that names it.}
              listed: {type: string, description: The list's entry.}
              date: {type: string}
        lists_checked:
          type: array
          items: {type: object, properties: {source: {type: string}, publisher: {type: string}, as_of: *time}}
        page_read: {type: boolean}

    Batch:
      type: object
      required: [batch_id, status, total_domains, successful, failed, pending, results_url]
      properties:
        <<: &batchCounts
          batch_id: {type: string}
          total_domains: {type: integer}
          successful: {type: integer}
          failed: {type: integer}
        name: *text
        status: &batchStatus {type: string, enum: [queued, running, completed, failed]}
        pending: {type: integer}
        results_url: {type: string}
        created_at: *time
        finished_at: &timeOrNull {type: [string, "null"], format: date-time}
        failure: &failure
          type: [object, "null"]
          required: [code, message]
          properties: {code: {type: string}, message: {type: string}, reason: {type: string}}

    BatchResults:
      type: object
      required: [batch_id, status, total_domains, successful, failed, results]
      properties:
        <<: *batchCounts
        status: *batchStatus
        results:
          type: array
          items:
            type: object
            required: [domain, status, categories, error]
            properties:
              domain: {type: string, description: As it was sent.}
              status: {type: string, enum: [ok, failed, pending]}
              categories: *categories
              filtering_categories: *filtering
              source: *source
              error: *failure

    Override:
      type: object
      required: [id, pattern, scope, categories, filtering_categories]
      properties:
        id: {type: string}
        pattern: {type: string}
        scope: *scope
        categories: *categories
        filtering_categories: *filtering
        note: *text
        all_accounts: {type: boolean}
        created_at: *time

    Taxonomy:
      type: object
      properties:
        name: {type: string}
        title: {type: string}
        custom: {type: boolean}
        all_accounts: {type: boolean}
        installed: {type: boolean}
        categories: {type: integer, description: How many it has.}

    TierForm:
      type: object
      required: [api_key, query]
      properties:
        <<: *pageForm
        data_type: {type: string, enum: [url, text], description: The default is `url`.}

    Tier:
      type: object
      required: [classification, language, status]
      properties:
        <<: *formEnvelope
        classification: {type: array, items: {type: object, properties: {category: {type: string}, value: *chance}}}
        language: *language

    Usage:
      type: object
      required: [account, plan, total_credits, used_credits, remaining_credits, resets_at, usage]
      properties:
        account: {type: string}
        plan: {type: string}
        endpoints: *strings
        rate_limit: {type: [integer, "null"], description: Requests a second.}
        feed_subscription: {type: boolean}
        total_credits: {type: integer}
        used_credits: {type: integer}
        reserved_credits: {type: integer, description: Held by unfinished batches.}
        remaining_credits: {type: integer}
        resets_at: *time
        usage:
          type: array
          items: {type: object, properties: {day: {type: string, format: date}, endpoint: {type: string}, calls: {type: integer}, credits: {type: integer}}}

    WebhookSettings:
      type: object
      required: [webhook_url, webhook_secret]
      properties:
        webhook_url: *text
        webhook_secret: {type: string}

    Delivery:
      type: object
      required: [webhook_id, event, url, status, payload]
      properties:
        webhook_id: {type: string}
        event: {type: string}
        url: {type: string}
        status: {type: string, enum: [pending, delivered, failed]}
        created_at: *time
        next_attempt_at: *timeOrNull
        payload: {$ref: "#/components/schemas/Event"}
        attempts:
          type: array
          items: {type: object, properties: {sent_at: *time, duration_ms: {type: integer}, status_code: {type: [integer, "null"]}, error: *text}}

    Event:
      type: object
      required: [event, timestamp, webhook_id, data]
      properties:
        event: {type: string, enum: [batch.completed, batch.failed, quota.warning, quota.exceeded, webhook.test]}
        timestamp: *time
        webhook_id: {type: string, description: The same in every attempt.}
        data:
          type: object
          properties:
            <<: *batchCounts
            processing_time_seconds: {type: integer, description: Batch events.}
            results_url: {type: string, description: Batch events.}
            error: *failure
            total_credits: {type: integer, description: Quota events.}
            used_credits: {type: integer, description: Quota events.}
            resets_at: {<<: *time, description: Quota events.}
            account: {type: string, description: The test event.}

    FormError:
      type: object
      required: [classification, status]
      properties:
        <<: *formEnvelope
        classification: {type: string, description: What went wrong.}
        status: {type: integer, description: "The HTTP status, except that 407 (no `data_type`) is sent as HTTP 400."}
        reason: &reason {type: string, description: "A stable code for why nothing was read, such as `timeout`, `bot_wall` or `error_page`."}
        retryable: {type: boolean}

    Error:
      type: object
      required: [error, message]
      properties:
        error:
          type: string
          enum: [invalid_request, unauthorized, forbidden, quota_exceeded, not_found, method_not_allowed, too_large, unreachable, no_content, rate_limited, internal_error, unavailable]
        message: {type: string}
        reason: *reason
        retryable: {type: boolean}
