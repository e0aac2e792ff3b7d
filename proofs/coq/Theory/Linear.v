(** * Linear equations and inequalities

    Gaussian elimination, Farkas's lemma, and the rule by which the simplex method stops. *)

From Certify Require Export Vectors.

(** ** Any n + 1 vectors of R^n are dependent *)

Lemma pivot (f : nat -> R) n : exists p c, (p <= n)%nat /\ forall k, (k <= n)%nat -> f k = c k * f p.
Proof.
  destruct (search_below (fun p => f p <> 0) (fun p => f p = 0) (S n)) as [(p & Hp & Hf)|Hzero].
  - intros. lra.
  - exists p, (fun k => f k / f p). split; [lia|]. intros. now field.
  - exists O, (fun _ => 0). split; [lia|]. intros. rewrite Hzero by lia. ring.
Qed.

Theorem dependent n (a : nat -> vector) :
  exists x, (exists k, (k <= n)%nat /\ x k <> 0) /\ equal n (combination (S n) a x) (fun _ => 0).
Proof.
  revert a. induction n as [|n IH]; intros a.
  { exists (fun _ => 1). split; [exists O; split; [easy|lra]|]. intros i Hi. lia. }
  (* Clear the last entry with vector p; [other] numbers the remaining vectors. *)
  destruct (pivot (fun k => a k n) (S n)) as (p & c & Hp & Hc).
  set (other k := if k =? p then S n else k).
  assert (Hother : forall k, (k <= n)%nat -> (other k <= S n)%nat /\ other k <> p).
  { intros k Hk. unfold other. destruct (Nat.eqb_spec k p); lia. }
  set (row k := step (delta (other k)) (- c (other k)) (delta p)).
  destruct (IH (fun k => combination (S (S n)) a (row k))) as (x & (k & Hk & Hx) & Hzero).
  exists (combination (S n) row x). split.
  - exists (other k). destruct (Hother k Hk) as [Hle Hne%Nat.eqb_neq]. split; [easy|].
    unfold combination, row, step, delta. rewrite Hne, (sum_single _ _ k), Nat.eqb_refl; [lra|lia|].
    intros i Hi Hik. destruct (Nat.eqb_spec (other k) (other i)) as [E|]; [|ring].
    unfold other in E. destruct (Nat.eqb_spec k p), (Nat.eqb_spec i p); lia.
  - intros i Hi. rewrite combination_assoc. destruct (Nat.eq_dec i n) as [->|]; [|apply Hzero; lia].
    apply sum_zero. intros j Hj. destruct (Hother j) as [Hle _]; [lia|].
    change (x j * dot (S (S n)) (row j) (fun l => a l n) = 0). unfold row. rewrite dot_step_l.
    unfold dot. rewrite !sum_delta, (Hc (other j)) by lia. ring.
Qed.

(** ** Farkas's lemma: [c] lies in the cone of the [g i], or some direction separates it from them *)

Section Farkas.
  Variable n : nat.
  Local Notation "<< u , v >>" := (dot n u v).

  Definition in_cone m (g : nat -> vector) c :=
    exists x, (forall i, 0 <= x i) /\ forall v, <<c, v>> = sum m (fun i => x i * <<g i, v>>).

  Definition separates m (g : nat -> vector) c e := (forall i, (i < m)%nat -> 0 <= <<g i, e>>) /\ <<c, e>> < 0.

  Lemma in_cone_extend m g c x t : (forall i, 0 <= x i) -> 0 <= t ->
    (forall v, <<c, v>> = sum m (fun i => x i * <<g i, v>>) + t * <<g m, v>>) -> in_cone (S m) g c.
  Proof.
    intros Hx Ht H. exists (fun i => if i =? m then t else x i). split; [intros i; now destruct (i =? m)|].
    intros v. rewrite H. simpl. rewrite Nat.eqb_refl. f_equal. apply sum_ext. intros i Hi.
    destruct (Nat.eqb_spec i m); [lia|easy].
  Qed.

  Lemma separates_extend m g c e : separates m g c e -> 0 <= <<g m, e>> -> separates (S m) g c e.
  Proof.
    intros [Hg Hc] Hm. split; [|easy]. intros i Hi. destruct (Nat.eq_dec i m) as [->|]; [easy|apply Hg; lia].
  Qed.

  Theorem farkas m : forall g c, in_cone m g c \/ exists e, separates m g c e.
  Proof.
    induction m as [|m IH]; intros g c.
    { destruct (norm_cases n c) as [Hc|[_ Hc]].
      - right. exists (scale (-1) c). split; [lia|]. rewrite dot_scale_r, <- norm_square. nra.
      - left. exists (fun _ => 0). split; [intros; lra|]. intros v. now rewrite dot_comm, dot_zero. }
    destruct (IH g c) as [(x & Hx & Hc)|(e & He)].
    { left. apply in_cone_extend with x 0; [easy|lra|]. intros. rewrite Hc. ring. }
    destruct (Rle_lt_dec 0 <<g m, e>>) as [|Hm]; [eauto using separates_extend|].
    (* Project along [g m] onto the hyperplane normal to [e], and start again. *)
    set (flat u := step u (- <<u, e>> / <<g m, e>>) (g m)).
    set (t v := - <<g m, v>> / <<g m, e>>).
    assert (Hflat : forall u v, <<flat u, v>> = <<u, v>> + t v * <<u, e>>).
    { intros. unfold flat, t. rewrite dot_step_l. field. lra. }
    destruct (IH (fun i => flat (g i)) (flat c)) as [(x & Hx & Hc)|(v & Hg & Hc)].
    - left. destruct He as [Hg He]. set (s := sum m (fun i => x i * <<g i, e>>)).
      assert (Hs : 0 <= s) by (apply sum_nonneg; auto using Rmult_le_pos).
      apply in_cone_extend with x ((s - <<c, e>>) / - <<g m, e>>); [easy|apply le_div_iff; lra|].
      intros v. assert (E : <<flat c, v>> = sum m (fun i => x i * <<g i, v>>) + t v * s).
      { rewrite Hc. unfold s. termwise. rewrite Hflat. ring. }
      rewrite Hflat in E. unfold t, Rdiv in *. rewrite Rinv_opp. lra.
    - right. exists (step v (t v) e). apply separates_extend; [split|].
      + intros i Hi. rewrite dot_step_r, <- Hflat. auto.
      + now rewrite dot_step_r, <- Hflat.
      + right. rewrite dot_step_r. unfold t. field. lra.
  Qed.

  (** The form that suits a symmetric polytope: each constraint is |h j . v| <= b . v. *)
  Corollary farkas_abs m (keep : nat -> bool) (h : nat -> vector) b c :
    (forall v, (forall j, (j < m)%nat /\ keep j = true -> Rabs <<h j, v>> <= <<b, v>>) -> 0 <= <<c, v>>) ->
    exists p q : vector, (forall j, 0 <= p j /\ 0 <= q j) /\ (forall j, keep j = false -> p j = 0 /\ q j = 0) /\
      forall v, <<c, v>> + sum m (fun j => (p j - q j) * <<h j, v>>) = <<b, v>> * sum m (fun j => p j + q j).
  Proof.
    intros H. set (on j := if keep j then 1 else 0).
    set (side s j := scale (on j) (step b s (h j))).
    set (g i := if i <? m then side (-1) i else side 1 (i - m)%nat).
    assert (Hg : forall j, (j < m)%nat -> g j = side (-1) j /\ g (j + m)%nat = side 1 j).
    { intros j Hj. unfold g. rewrite Nat.add_sub.
      destruct (Nat.ltb_spec j m), (Nat.ltb_spec (j + m) m); easy || lia. }
    destruct (farkas (m + m) g c) as [(x & Hx & Hc)|(e & He & Hc)].
    - exists (fun j => on j * x j), (fun j => on j * x (j + m)%nat). split; [|split].
      + intros j. generalize (Hx j) (Hx (j + m)%nat). unfold on. destruct (keep j); lra.
      + intros j Hj. unfold on. rewrite Hj. lra.
      + intros v. rewrite Hc, sum_split. gather. apply sum_ext. intros j [-> ->]%Hg.
        unfold side. autorewrite with dot. ring.
    - destruct (Rlt_not_le _ _ Hc). apply H. intros j [Hj Hkeep].
      generalize (He j ltac:(lia)) (He (j + m)%nat ltac:(lia)). destruct (Hg j Hj) as [-> ->].
      unfold side, on. autorewrite with dot. rewrite Hkeep, Rabs_le_iff. lra.
  Qed.
End Farkas.

(** ** The simplex method's stopping rule

    In a space of dimension at most [s], take [s] constraints [h k], and for each an edge that leaves it and keeps
    the others.  If [c] rises along no edge, then it rises in no direction that respects the constraints. *)

Section StoppingRule.
  Variables (n s : nat) (basis : nat -> vector).
  Local Notation "<< u , v >>" := (dot n u v).

  Definition spanned v := exists y, equal n v (combination s basis y).

  Lemma dependent_spanned (a : nat -> vector) : (forall k, (k <= s)%nat -> spanned (a k)) ->
    exists x, (exists k, (k <= s)%nat /\ x k <> 0) /\ forall u, sum (S s) (fun k => x k * <<u, a k>>) = 0.
  Proof.
    intros H.
    destruct (choice_below (fun _ => 0) (fun k y => equal n (a k) (combination s basis y)) (S s)) as [y Hy].
    { intros. apply H. lia. }
    destruct (dependent s y) as (x & Hx & Hzero). exists x. split; [easy|]. intros u.
    rewrite <- (dot_zero s (fun b => <<u, basis b>>) _ Hzero), dot_combination. apply sum_ext. intros k Hk.
    now rewrite (dot_equal n _ _ _ (Hy k Hk)), dot_combination, (dot_comm s).
  Qed.

  Definition is_edge (h : nat -> vector) k e :=
    spanned e /\ <<h k, e>> < 0 /\ forall l, (l < s)%nat -> l <> k -> <<h l, e>> = 0.

  Theorem stopping_rule h c v :
    (forall k, (k < s)%nat -> exists e, is_edge h k e /\ <<c, e>> <= 0) ->
    spanned v -> (forall k, (k < s)%nat -> <<h k, v>> <= 0) -> <<c, v>> <= 0.
  Proof.
    intros [e He]%(choice_below v) Hv Hfeasible.
    destruct (dependent_spanned (fun k => if k =? s then v else e k)) as (x & (k & Hk & Hx) & Hsum).
    { intros k Hk. destruct (Nat.eqb_spec k s); [easy|apply He; lia]. }
    assert (E : forall u, sum s (fun k => x k * <<u, e k>>) + x s * <<u, v>> = 0).
    { intros u. rewrite <- (Hsum u). simpl. rewrite Nat.eqb_refl. f_equal. apply sum_ext. intros i Hi.
      destruct (Nat.eqb_spec i s); [lia|easy]. }
    assert (Eh : forall l, (l < s)%nat -> x l * <<h l, e l>> + x s * <<h l, v>> = 0 /\ <<h l, e l>> < 0).
    { intros l Hl. split; [|now apply He]. rewrite <- (E (h l)), (sum_single _ _ l); auto. intros i Hi Hne.
      destruct (He i Hi) as [(_ & _ & ->) _]; auto. ring. }
    (* So [v] is a combination of the edges, whose weights - x l / x s are not negative. *)
    assert (Hs : 0 < x s * x s).
    { apply Rsqr_pos_lt. destruct (Nat.eq_dec k s) as [<-|]; [easy|]. intros Hzero.
      destruct (Eh k) as [Ek Hneg]; [lia|]. rewrite Hzero in Ek. nra. }
    assert (Hrise : 0 <= x s * sum s (fun k => x k * <<c, e k>>)).
    { rewrite sum_scale. apply sum_nonneg. intros l Hl.
      destruct (Eh l Hl) as [El%(f_equal (Rmult (x s))) Hneg], (He l Hl) as [_ Hc]. specialize (Hfeasible l Hl).
      assert (Hproduct : 0 <= x s * x l * <<h l, e l>>) by (clear - El Hs Hfeasible; nra).
      assert (Hweight : x s * x l <= 0) by (clear - Hproduct Hneg; nra).
      clear - Hweight Hc. nra. }
    pose proof (f_equal (Rmult (x s)) (E c)). apply Rmult_le_reg_l with (x s * x s); lra.
  Qed.
End StoppingRule.
