import tempfile
from contextlib import closing
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from anchorline.contracts.keys import descending, time_key
from anchorline.contracts.store import Queue, Store, Table
from anchorline.contracts.topics import CHUNK_BYTES, chunks
from anchorline.runtime.rocks import Database

keys = st.lists(st.sampled_from([0, 1, 255]), min_size=1, max_size=3).map(bytes)
steps = st.lists(st.tuples(st.sampled_from(["put", "put", "delete", "commit", "abort"]), keys), min_size=5, max_size=60)


@given(steps)
def test_tables_over_rocksdb_act_as_sorted_dictionaries(steps):
    with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder))) as database:
        rows, committed, model = database.namespace(b"n"), {}, {}
        store = Store(rows)
        table, queue = Table(store, b"t", int, cached=4), Queue(store, b"q", int, group_bytes=1)
        for number, (action, key) in enumerate(steps):
            if action == "put":
                model[key] = number
                table.put(key, number)
                queue.put(key, number)
            elif action == "delete":
                model.pop(key, None)
                table.delete(key)
                queue.delete(key)
            elif action == "commit":
                database.write([(rows, store.changes())])
                committed = dict(model)
            else:
                store, model = Store(rows), dict(committed)
                table, queue = Table(store, b"t", int, cached=4), Queue(store, b"q", int, group_bytes=1)
            group = sorted(item for item in model.items() if item[0].startswith(key[:1]))
            assert table.get(key) == model.get(key)
            assert list(table.scan()) == sorted(model.items())
            assert table.take(9, key[:1], key) == [item for item in group if item[0] >= key][:9]
            assert queue.front(2, key[:1]) == group[:2]


@given(st.lists(st.floats(0, 1e18).map(abs)))
def test_keys_sort_as_their_numbers(numbers):
    assert sorted(numbers, key=time_key) == sorted(numbers, key=descending)[::-1] == sorted(numbers)


@given(st.lists(st.integers(0, 2 * CHUNK_BYTES)))
def test_chunks_keep_every_entry_in_order_and_fit_a_record(sizes):
    split = list(chunks(sizes, int))
    assert [size for chunk in split for size in chunk] == sizes
    assert all(sum(chunk) <= CHUNK_BYTES or len(chunk) == 1 for chunk in split)
