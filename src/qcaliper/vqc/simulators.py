"""Choosing the cheaper exact simulator, and refusing what neither can hold."""

import math

from qcaliper.errors import InputError
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import check_bytes
from qcaliper.vqc.circuit import Circuit, Simulator
from qcaliper.vqc.matrix_product import MatrixProduct
from qcaliper.vqc.readouts import Readout
from qcaliper.vqc.statevector import Statevector, bytes_per_sample

MAX_QUBITS, MAX_STATEVECTOR_QUBITS, MAX_MATRIX_PRODUCT_REPS = 128, 20, 4


def new_simulator(circuit: Circuit, readout: Readout, angles: Array) -> Simulator:
    check_size(circuit, readout, len(angles))
    if _by_matrix_product(circuit, readout):
        return MatrixProduct(circuit, angles, readout.heard)
    return Statevector(circuit, angles, readout.diagonals(), readout.heard)


def check_size(circuit: Circuit, readout: Readout, samples: int) -> None:
    qubits = circuit.n_qubits
    if qubits > MAX_QUBITS:
        raise InputError(
            f"Each column takes a qubit, and {qubits:,} are over the limit of {MAX_QUBITS}. A "
            "route reduces the columns first."
        )
    if qubits > MAX_STATEVECTOR_QUBITS and not _by_matrix_product(circuit, readout):
        raise InputError(
            f"{qubits} qubits are over the limit of {MAX_STATEVECTOR_QUBITS} for a state vector. "
            f"More need the ry feature map, at most {MAX_MATRIX_PRODUCT_REPS} reps, and two "
            'classes or the readout "all".'
        )
    needed = samples * encoded_bytes(circuit, readout)
    check_bytes(needed, f"Encoding {samples:,} samples on {qubits} qubits")


def encoded_bytes(circuit: Circuit, readout: Readout) -> int:
    """For each sample."""
    is_product = _by_matrix_product(circuit, readout)
    return 16 * circuit.n_qubits if is_product else bytes_per_sample(circuit)


def _by_matrix_product(circuit: Circuit, readout: Readout) -> bool:
    qubits, feature_map, reps = circuit
    if feature_map != "ry" or reps > MAX_MATRIX_PRODUCT_REPS or not readout.reads_each_z:
        return False
    bonds = 2**reps * (2**reps + 1) // 2
    by_product = (qubits + 2 * readout.heard) * bonds * (bonds + 5)
    by_vector = 2**qubits * (5 * (reps + 1) * math.ceil(qubits / 4) + 2 * readout.heard)
    return qubits > MAX_STATEVECTOR_QUBITS or by_product < by_vector
