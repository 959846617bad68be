"""Use cases. Each one authorizes its caller, decides, and writes in one unit of work."""

from dataclasses import dataclass

from formgate.domain.errors import FeatureDisabledError
from formgate.services.access import Access
from formgate.services.exports import ExportService
from formgate.services.forms import FormService
from formgate.services.jobs import JobService
from formgate.services.mail import MailService
from formgate.services.notifications import NotificationService
from formgate.services.quotas import QuotaService
from formgate.services.reporting import Reporting
from formgate.services.respondents import RespondentService
from formgate.services.submissions import SubmissionService
from formgate.services.webhooks import WebhookService


@dataclass(frozen=True, slots=True)
class Services:
    access: Access
    forms: FormService
    respondents: RespondentService
    submissions: SubmissionService
    quotas: QuotaService
    exports: ExportService
    jobs: JobService
    webhooks: WebhookService
    mail: MailService
    notifications: NotificationService
    # None while the module is switched off.
    reporting_if_on: Reporting | None

    @property
    def reporting(self) -> Reporting:
        if self.reporting_if_on is None:
            raise FeatureDisabledError
        return self.reporting_if_on
