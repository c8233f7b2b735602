from anchorline.contracts.submissions import Result, Submitted
from anchorline.contracts.topics import PROMISES, RECEIPTS
from tests.support.clocked import DAY, HOUR


def posting(site, period, shown=20):
    return lambda now: [f"https://{site}/post{int(now // period) - age}" for age in range(shown)]


def posts(world, site):
    return [url for url in world.visits if url.startswith(f"https://{site}/post")]


def test_a_feed_is_polled_daily_and_more_often_where_it_publishes_often(world):
    world.feeds = {
        "https://slow.test/feed": posting("slow.test", 30 * DAY),
        "https://busy.test/feed": posting("busy.test", HOUR),
    }
    world.begin({}, list(world.feeds))
    world.run(12 * DAY)
    assert world.fetches(["https://slow.test/feed"], 5) == 5
    assert 60 <= world.fetches(["https://busy.test/feed"], 5) <= 200


def test_a_visit_takes_the_six_newest_entries_of_the_feeds_own_site_and_the_rest_wait(world):
    entries = ["https://other.test/post0", *(f"https://a.test/post{number}" for number in range(150))]
    world.feeds["https://a.test/feed"] = lambda now: entries
    world.begin({}, ["https://a.test/feed", "https://other.test/"])
    world.run(HOUR)
    assert posts(world, "a.test") == entries[1:7] and not posts(world, "other.test")
    assert not any(world.rows()[url].endorsed for url in entries[1:7])
    entries.clear()
    world.run(40 * DAY)
    assert len(posts(world, "a.test")) == 106


def test_an_untrusted_mill_gets_six_a_day_over_all_its_feeds_and_pings(world):
    feeds = [f"https://mill.test/feed{number}" for number in range(30)]
    world.feeds = dict.fromkeys(feeds, posting("mill.test", 20, shown=200))
    world.begin({}, ["https://good.test/"], scope="web")
    for hour in range(5 * 24):
        for url in feeds:
            world.tell(url, Submitted("id", b"", url, feed=True))
        world.tell(feeds[0], Submitted("id", b"", f"https://mill.test/post-pushed{hour}"))
        world.run(HOUR)
    assert len(posts(world, "mill.test")) == 5 * 6
    assert world.fetches(feeds, 5) <= 5 * 10 * 25


def test_over_its_quota_a_submission_waits_and_past_a_bounded_line_it_is_refused(world):
    heard = []
    world.overhear = heard.append
    world.begin({}, ["https://a.test/"], quota=2)
    world.run(HOUR)
    for number in range(25):
        world.tell("https://a.test/", Submitted(str(number), b"", f"https://a.test/post{number}"))
    receipts = [message.record for message in heard if message.topic is RECEIPTS]
    assert [receipt.result for receipt in receipts] == [Result.ACCEPTED] * 22 + [Result.REFUSED] * 3
    assert "waits" in receipts[2].reason
    world.run(HOUR)
    assert len(posts(world, "a.test")) == 2
    world.restart()
    world.run(11 * DAY)
    assert [message.record.submitted.id for message in heard if message.topic is PROMISES] == list(map(str, range(22)))
