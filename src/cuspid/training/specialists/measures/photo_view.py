"""Measuring the head that says what a photo shows."""

from collections import defaultdict

from cuspid.specialists.photo.view import PhotoView, guess_photo_view
from cuspid.stats.intervals import proportion
from cuspid.training.specialists.assessment import CardMetric
from cuspid.training.specialists.job import Job
from cuspid.training.specialists.photos import labelled_photos
from cuspid.training.specialists.tasks.photo_view import ViewLabels


def measure(job: Job) -> list[CardMetric]:
    specialist, labels, metrics = job.trained(), ViewLabels(job), []
    for split in ("val", "test"):
        hits: dict[str, list[bool]] = defaultdict(list)
        for photo in labelled_photos(job, split):
            seen, entries = guess_photo_view(photo.encoded, specialist), photo.entries
            if framing := labels.framing(entries):
                hits["Right kind of view"].append(_framing(seen) == framing)
                hits[f"{framing} recognised"].append(_framing(seen) == framing)
            if (left := labels.appears_left(entries)) is not None:
                hits["Right buccal side"].append(seen.view == ("left" if left else "right"))
            if (closed := labels.fact(entries, "in_occlusion")) is not None:
                name = "In occlusion" if closed else "Not in occlusion"
                hits[f"{name} recognised"].append(seen.in_occlusion == closed)
        metrics += [
            CardMetric(name, f"{split}, {len(own)} images", proportion(sum(own), len(own)))
            for name, own in sorted(hits.items())
        ]
    return metrics


def _framing(seen: PhotoView) -> str:
    return "smile" if seen.is_smile else "buccal" if seen.view in ("left", "right") else seen.view
