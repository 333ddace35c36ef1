"""Spark ML saves a vector as a struct, which may be dense or sparse."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrow import lists, to_arrow, to_numpy

VECTOR_FIELDS = {"type", "size", "indices", "values"}


def is_spark_vector(kind: pa.DataType) -> bool:
    return bool(pa.types.is_struct(kind)) and {field.name for field in kind} == VECTOR_FIELDS


def dense_vectors(vectors: pa.Array) -> pa.Array:
    size, indices, values = (
        pc.struct_field(vectors, name) for name in ("size", "indices", "values")
    )
    if indices.null_count == len(indices):
        return values
    given, is_sparse = to_numpy(pc.list_value_length(values)), to_numpy(indices.is_valid())
    lengths = np.where(is_sparse, to_numpy(size), given)
    place = np.arange(given.sum()) - np.repeat(np.cumsum(given) - given, given)
    place[np.repeat(is_sparse, given)] = to_numpy(pc.list_flatten(indices))
    dense = np.zeros(lengths.sum())
    dense[place + np.repeat(np.cumsum(lengths) - lengths, given)] = to_numpy(
        pc.list_flatten(values)
    )
    return lists(lengths, to_arrow(dense))
