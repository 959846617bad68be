"""Root fields. Each translates its arguments, calls one service, and translates back."""

from strawberry.tools import merge_types

from formgate.resolvers import exports, forms, jobs, respondents, sessions, submissions

Query = merge_types(
    "Query", (sessions.Query, forms.Query, respondents.Query, submissions.Query, jobs.Query)
)
Mutation = merge_types(
    "Mutation",
    (sessions.Mutation, forms.Mutation, respondents.Mutation, exports.Mutation, jobs.Mutation),
)
Subscription = merge_types("Subscription", (submissions.Subscription, jobs.Subscription))
