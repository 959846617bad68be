from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from formgate.domain.forms import Availability, CaptchaProvider
from formgate.schema.context import Info
from formgate.schema.fields import field
from formgate.services.respondents.requests import Published

strawberry.enum(CaptchaProvider, description="`RECAPTCHA` is its version 3.")
strawberry.enum(
    Availability,
    description="`FULL` has a full quota without a condition, so nobody can complete it.",
)


@strawberry.type
class Captcha:
    provider: CaptchaProvider
    site_key: str
    script_url: str


@strawberry.type(description="What a respondent may see of a form.")
class PublicForm:
    code: str
    name: str
    version_id: strawberry.ID
    metadata: JSON
    limit_one_per_person: bool
    closes_at: datetime | None
    published: strawberry.Private[Published]

    @field("The version's SurveyJS JSON. Register its `questionTypes` with `ComponentCollection`.")
    async def definition(self, info: Info) -> JSON:
        return JSON(await info.context.services.public_forms.definition(self.published))

    @field("For SurveyJS's `applyTheme`.")
    async def theme(self, info: Info) -> JSON | None:
        theme = await info.context.services.public_forms.theme(self.published.form)
        return JSON(theme) if theme else None

    @field("Null if this caller needn't pass one.")
    def captcha(self, info: Info) -> Captcha | None:
        found = info.context.services.public_forms.captcha(info.context.caller, self.published.form)
        if found is None:
            return None
        return Captcha(
            provider=found.provider, site_key=found.site_key, script_url=found.script_url
        )

    @staticmethod
    def of(published: Published) -> "PublicForm":
        form = published.form
        return PublicForm(
            code=form.code,
            name=form.name,
            version_id=strawberry.ID(str(published.version_id)),
            metadata=JSON(form.metadata),
            limit_one_per_person=form.limit_one_per_person,
            closes_at=form.closes_at,
            published=published,
        )


@strawberry.type(description="Whether a form takes new responses now.")
class FormAvailability:
    name: str
    state: Availability
    opens_at: datetime | None
    closes_at: datetime | None
