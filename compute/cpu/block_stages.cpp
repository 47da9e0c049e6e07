#include "cpu/block_stages.h"

namespace larmor {

LARMOR_CAREFUL_LEG(float);
LARMOR_CAREFUL_LEG(double);

}  // namespace larmor
