/* SPDX-License-Identifier: BSD-3-Clause */
#include "hook_hotfix/fixes/partitioned/rounds.h"

#include "common/host/components.h"

#include <stdlib.h>
#include <string.h>

/* The arguments of one message. */
struct piece {
    char *start;
    size_t count;
    ompi_datatype_t *type;
    int tag;
};

static size_t partitions_in(const struct plan *plan, size_t message)
{
    size_t rest = plan->partitions - message * plan->group;
    return rest < plan->group ? rest : plan->group;
}

/* By the plan, a message begins inside an item only if the datatype has no gaps. */
static struct piece piece_of(const struct transfer *transfer, size_t message)
{
    const struct plan *plan = &transfer->plan;
    const opal_datatype_t *type = &transfer->type->super;
    size_t offset = message * plan->group * plan->partition_size;
    size_t length = partitions_in(plan, message) * plan->partition_size;
    intptr_t buffer = (intptr_t)transfer->buffer;
    int tag = plan->first_tag - (int)message;
    if (length == 0 || offset % type->size != 0)
        return (struct piece){(char *)(buffer + type->true_lb + (ptrdiff_t)offset), length,
                              MPI_BYTE, tag};
    return (struct piece){
        (char *)(buffer + (ptrdiff_t)(offset / type->size) * (type->ub - type->lb)),
        (length + type->size - 1) / type->size, transfer->type, tag};
}

static int make_message(const struct transfer *transfer, size_t message, bool is_persistent,
                        ompi_request_t **request)
{
    const struct piece piece = piece_of(transfer, message);
    if (transfer->sends)
        return (is_persistent ? mca_pml.pml_isend_init : mca_pml.pml_isend)(
            piece.start, piece.count, piece.type, transfer->peer, piece.tag,
            MCA_PML_BASE_SEND_STANDARD, transfer->comm, request);
    return (is_persistent ? mca_pml.pml_irecv_init : mca_pml.pml_irecv)(
        piece.start, piece.count, piece.type, transfer->peer, piece.tag, transfer->comm, request);
}

void free_persistent_messages(struct transfer *transfer)
{
    for (ompi_request_t **request = transfer->persistent; request && *request; request++)
        ompi_request_free(request);
    free(transfer->persistent);
    transfer->persistent = NULL;
}

/* They pay from the second round on. But mca_pml_ucx_start and mca_pml_cm_start are not safe beside
 * a thread that makes progress. */
__attribute__((noinline)) static void make_persistent_messages(struct transfer *transfer)
{
    transfer->is_reused = true;
    if (transfer->plan.error != MPI_SUCCESS ||
        (opal_using_threads() && !hotfix_loaded_component(&ompi_pml_base_framework, "ob1")))
        return;
    transfer->persistent = calloc(transfer->message_count + 1, sizeof(ompi_request_t *));
    for (size_t i = 0; transfer->persistent && i < transfer->message_count; i++)
        if (make_message(transfer, i, true, &transfer->persistent[i]) != OMPI_SUCCESS)
            free_persistent_messages(transfer);
}

__attribute__((noinline)) static ompi_request_t *post_anew(struct transfer *transfer,
                                                           size_t message)
{
    ompi_request_t *request = NULL;
    int status = transfer->plan.error;
    if (status == MPI_SUCCESS)
        status = make_message(transfer, message, false, &request);
    if (status == MPI_SUCCESS)
        return request;
    __atomic_store_n(&transfer->error, status, __ATOMIC_RELAXED);
    return MPI_REQUEST_NULL;
}

static inline ompi_request_t *restart(struct transfer *transfer, size_t message)
{
    ompi_request_t **request = &transfer->persistent[message];
    int status = (*request)->req_start(1, request);
    if (status == MPI_SUCCESS)
        return *request;
    __atomic_store_n(&transfer->error, status, __ATOMIC_RELAXED);
    return MPI_REQUEST_NULL;
}

/* The round may end as soon as its last message is stored. */
static inline void post(struct transfer *transfer, size_t message)
{
    ompi_request_t *request =
        transfer->persistent ? restart(transfer, message) : post_anew(transfer, message);
    __atomic_store_n(&transfer->messages[message], request, __ATOMIC_RELEASE);
}

static void pass_on(struct transfer *send, size_t partition)
{
    size_t message = partition / send->plan.group;
    if (send->plan.group == 1 ||
        __atomic_add_fetch(&send->gathered[message], 1, __ATOMIC_ACQ_REL) ==
            partitions_in(&send->plan, message))
        post(send, message);
}

int mark_ready(struct transfer *send, size_t partition)
{
    if (send->is_ready[partition])
        return MPI_ERR_ARG;
    send->is_ready[partition] = true;
    if (send->is_settled)
        pass_on(send, partition);
    return MPI_SUCCESS;
}

static void post_receives(struct transfer *receive)
{
    size_t count = receive->message_count;
    ompi_request_t **persistent = receive->persistent;
    receive->error = receive->plan.error;
    if (persistent && count && receive->messages) {
        receive->error = persistent[0]->req_start(count, persistent);
        memcpy(receive->messages, persistent, count * sizeof(ompi_request_t *));
    }
    if (receive->error != MPI_SUCCESS)
        receive->finished = count;
    for (size_t message = receive->finished; message < count && !persistent; message++)
        post(receive, message);
}

void begin_round(struct transfer *transfer)
{
    if (!transfer->is_reused && transfer->stage == STARTED && transfer->is_settled)
        make_persistent_messages(transfer);
    transfer->finished = 0;
    transfer->error = MPI_SUCCESS;
    if (transfer->sends) {
        memset(transfer->messages, 0, transfer->message_count * sizeof(ompi_request_t *));
        memset(transfer->is_ready, 0, transfer->partitions * sizeof *transfer->is_ready);
        if (transfer->plan.group > 1)
            memset(transfer->gathered, 0, transfer->message_count * sizeof *transfer->gathered);
    } else if (transfer->is_settled) {
        post_receives(transfer);
    }
}

void settle(struct transfer *transfer, struct plan plan)
{
    transfer->plan = plan;
    transfer->message_count = messages_in(&plan);
    if (!transfer->sends)
        transfer->messages = calloc(transfer->message_count + 1, sizeof(ompi_request_t *));
    if (!transfer->messages)
        transfer->plan.error = MPI_ERR_NO_MEM;
    if (!transfer->sends)
        post_receives(transfer);
    for (size_t partition = 0; transfer->sends && partition < transfer->partitions; partition++)
        if (transfer->is_ready[partition])
            pass_on(transfer, partition);
    __atomic_store_n(&transfer->is_settled, true, __ATOMIC_RELEASE);
}

bool has_arrived(const struct transfer *receive, size_t partition)
{
    if (!receive->is_settled)
        return false;
    const struct plan *plan = &receive->plan;
    size_t length = plan->group * plan->partition_size, size = receive->partition_size;
    size_t first = receive->finished, end = receive->message_count;
    if (!length && !size) { /* empty partitions still arrive one by one */
        length = plan->group * receive->partitions;
        size = plan->partitions;
    }
    if (length && size) {
        size_t its_first = partition * size / length;
        size_t its_end = ((partition + 1) * size - 1) / length + 1;
        first = its_first > first ? its_first : first;
        end = its_end < end ? its_end : end;
    }
    for (size_t message = first; message < end; message++)
        if (!REQUEST_COMPLETE(receive->messages[message]))
            return false;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return true;
}

bool round_is_over(struct transfer *transfer)
{
    if (!transfer->is_settled) {
        transfer->error = transfer->link ? transfer->link->error : MPI_SUCCESS;
        return transfer->error != MPI_SUCCESS;
    }
    for (; transfer->finished < transfer->message_count; transfer->finished++) {
        ompi_request_t *request =
            __atomic_load_n(&transfer->messages[transfer->finished], __ATOMIC_ACQUIRE);
        if (!request || !REQUEST_COMPLETE(request))
            return false;
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        if (request->req_status.MPI_ERROR != MPI_SUCCESS)
            transfer->error = request->req_status.MPI_ERROR;
        if (!transfer->persistent)
            ompi_request_free(&request);
    }
    return true;
}
